@echo off
rem Makes darkcosmos:// links open the darkcosmos.exe beside this file, for this user.
set key=HKCU\Software\Classes\darkcosmos
reg add %key% /ve /d "URL:Dark Cosmos" /f
reg add %key% /v "URL Protocol" /d "" /f
reg add %key%\shell\open\command /ve /d "\"%~dp0darkcosmos.exe\" -- \"%%1\"" /f
