"""Check an installed torosnet from outside the checkout: all that ships with it must be there.

python -m scripts.smoke PATH/TO/torosnet
"""

import os
import re
import subprocess
import sys
from contextlib import chdir
from http.client import HTTPConnection
from tempfile import TemporaryDirectory

from tests.support.terminal import Terminal


def smoke(program):
    subprocess.run([program, "demo"], check=True, stdout=subprocess.DEVNULL, timeout=120)
    call = ("play", "--against", "optimal", "--max-attempts", "1", "--secret", "4271", "--web")
    with Terminal(*call, "--lang", "es", program=[program]) as terminal:
        terminal.expect("Escanea")
        terminal.expect("listo")
        page = HTTPConnection(re.search(rb"http://([\d.:]+)", terminal.shown)[1].decode())
        page.request("GET", "/")
        assert b"<script" in page.getresponse().read()
        terminal.expect("", then="\r")
        terminal.expect("Te toca.", then="0123\r")
        terminal.expect("Revancha", then="q")
        terminal.expect("El acta está en")
        assert terminal.process.wait(60) == 0
    print(f"{program} plays")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["TOROSNET_HOME"] = folder
        smoke(sys.argv[1])
