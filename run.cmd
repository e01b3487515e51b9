@echo off
rem Sets up if need be, then runs torosnet with these arguments.
call "%~dp0scripts\setup.cmd"
if %errorlevel% neq 0 goto failed
"%~dp0.venv\Scripts\torosnet.exe" %*
exit /b %errorlevel%

:failed
rem After a double click, the window would close before the message could be read.
if "%~1"=="" pause
exit /b 2
