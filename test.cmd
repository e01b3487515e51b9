@echo off
rem Sets up if need be, then runs the tests. Arguments go to pytest.
setlocal
cd /d "%~dp0"
call scripts\setup.cmd dev
if %errorlevel% neq 0 exit /b 2
rem The tests start hundreds of processes, which should not each compile the package.
set PYTHONDONTWRITEBYTECODE=
rem Many tests wait on a network, so more workers than cores pays.
.venv\Scripts\python.exe -m pytest --numprocesses 4 --dist worksteal %*
exit /b %errorlevel%
