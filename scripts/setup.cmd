@echo off
rem Finds a Python, and runs install.py with it. With "dev", the tools for testing are installed too.
rem PYTHON chooses the Python of a new .venv.
setlocal
set "INSTALL=%~dp0install.py"
set "IS_USABLE=import sys, venv, ensurepip; sys.exit(sys.hexversion not in range(0x30B0000, 2**31))"

if not exist "%~dp0..\.venv\Scripts\python.exe" goto find
"%~dp0..\.venv\Scripts\python.exe" -I -S "%INSTALL%" --check %* 2>nul
if %errorlevel% equ 0 exit /b 0

:find
call uv --version >nul 2>nul
if %errorlevel% equ 0 goto uv
if defined PYTHON goto chosen

rem A fresh Windows has a "python" that only points to the Store, so each name is tried by running it.
set "FOUND=py -3"
call %FOUND% -c "%IS_USABLE%" >nul 2>nul
if %errorlevel% equ 0 goto install
set "FOUND=python"
call %FOUND% -c "%IS_USABLE%" >nul 2>nul
if %errorlevel% equ 0 goto install
goto missing

:chosen
set FOUND="%PYTHON%"
call %FOUND% -c "%IS_USABLE%" >nul 2>nul
if %errorlevel% neq 0 goto missing

:install
call %FOUND% "%INSTALL%" %*
exit /b %errorlevel%

:uv
if not defined PYTHON set "PYTHON=>=3.11"
uv run --quiet --no-project --isolated --python "%PYTHON%" "%INSTALL%" %*
exit /b %errorlevel%

:missing
echo torosnet needs Python 3.11 or later, and did not find it. 1>&2
echo Install it from https://www.python.org/downloads/windows/ or with: 1>&2
echo     winget install Python.Python.3.13 1>&2
echo Or install uv, which brings its own Python: https://docs.astral.sh/uv/ 1>&2
echo Then run this command again, in a new window. 1>&2
exit /b 2
