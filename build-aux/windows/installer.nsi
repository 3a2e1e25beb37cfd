; Installs the folder STAGE for one user, so it needs no administrator. package-windows defines STAGE, VERSION, ICON,
; OUTPUT and REMOVAL, a file of commands that delete exactly what was installed.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
!include MUI2.nsh
!define REGISTRY_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\spuvis"

Name "spuvis"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\spuvis"
InstallDirRegKey HKCU "${REGISTRY_KEY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\bin\spuvis.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese
!insertmacro MUI_LANGUAGE Farsi

Section
    SetOutPath "$INSTDIR"
    File /r "${STAGE}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\spuvis.lnk" "$INSTDIR\bin\spuvis.exe"
    WriteRegStr HKCU "${REGISTRY_KEY}" DisplayName "spuvis"
    WriteRegStr HKCU "${REGISTRY_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${REGISTRY_KEY}" DisplayIcon "$INSTDIR\bin\spuvis.exe"
    WriteRegStr HKCU "${REGISTRY_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${REGISTRY_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; The user may have kept files in the folder, so it is never removed whole.
Section Uninstall
    Delete "$INSTDIR\uninstall.exe"
    !include "${REMOVAL}"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\spuvis.lnk"
    DeleteRegKey HKCU "${REGISTRY_KEY}"
SectionEnd
