"""The system's own words for its commonest errors, listed so that the catalogues translate them."""

from torosnet.errors import N_

KNOWN = (
    N_("No such file or directory"),
    N_("Permission denied"),
    N_("Operation not permitted"),
    N_("Is a directory"),
    N_("Not a directory"),
    N_("File exists"),
    N_("File name too long"),
    N_("File too large"),
    N_("Too many open files"),
    N_("Too many levels of symbolic links"),
    N_("No space left on device"),
    N_("Disk quota exceeded"),
    N_("Read-only file system"),
    N_("Input/output error"),
    N_("Bad file descriptor"),
    N_("Invalid or incomplete multibyte or wide character"),
    N_("Address already in use"),
    N_("Cannot assign requested address"),
    N_("database or disk is full"),
    N_("database is locked"),
    N_("disk I/O error"),
    N_("unable to open database file"),
    N_("attempt to write a readonly database"),
)
