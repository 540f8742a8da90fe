; Inno Setup 6.3 or newer. build.py --installer runs it, and defines Version, Folder and Icon.

[Setup]
; The id is what makes a later version replace this one, so it never changes.
AppId=org.gc-studio.app
AppName=GC Studio
AppVersion={#Version}
AppPublisher=GC Studio contributors
DefaultDirName={autopf}\GC Studio
DisableProgramGroupPage=yes
; A clerk needs no administrator, who can still install for everyone with /ALLUSERS.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=commandline
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\GC Studio.exe
WizardStyle=modern
SolidCompression=yes

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"

[InstallDelete]
; An older version's libraries would be found beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\GC Studio"; Filename: "{app}\GC Studio.exe"
Name: "{autodesktop}\GC Studio"; Filename: "{app}\GC Studio.exe"; Tasks: desktopicon

[Run]
Filename: "{app}\GC Studio.exe"; Description: "{cm:LaunchProgram,GC Studio}"; Flags: nowait postinstall skipifsilent
