; The installer for one user, who need not be an administrator. pack.py gives the values.

; A 64-bit installer also runs in a Wine with no 32-bit half. NSIS for Windows has no such target.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Unicode true
!endif
!include LogicLib.nsh
!include MUI2.nsh

Name "Foldwise"
OutFile "${INSTALLER}"
BrandingText "Foldwise ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!define PROGRAM "$INSTDIR\Foldwise.exe"
!define CLASSES "Software\Classes"
!define APP_PATH "Software\Microsoft\Windows\CurrentVersion\App Paths\Foldwise.exe"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Foldwise"

InstallDir "$LOCALAPPDATA\Programs\Foldwise"
InstallDirRegKey HKCU "${UNINSTALL}" "InstallLocation"

VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "Foldwise"
VIAddVersionKey "FileDescription" "Foldwise installer"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; A running executable cannot be opened for writing. Its files must not go from under it.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "Foldwise is running, or its folder is read-only. Save your work, close it and retry." \
        /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Abort "Foldwise was left as it was."
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there: the folder may also hold the user's projects.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "$INSTDIR\foldwise.com"
  Delete "${PROGRAM}"
  Delete "$INSTDIR\foldwise.com"
  Delete "$INSTDIR\Foldwise.pkg"
  RMDir /r "$INSTDIR\${FILES}"
!macroend

!macro RefreshAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  ClearErrors
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\Uninstall Foldwise.exe"
  ${If} ${Errors}
    SetErrorLevel 2
    Abort "Foldwise could not be written to $INSTDIR."
  ${EndIf}

  ; The shortcut starts in this folder, and so would the first Save dialog.
  StrCpy $OUTDIR "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Foldwise.lnk" "${PROGRAM}"
  WriteRegStr HKCU "${APP_PATH}" "" "${PROGRAM}"

  WriteRegStr HKCU "${CLASSES}\.foldwise" "" "Foldwise.Project"
  WriteRegStr HKCU "${CLASSES}\Foldwise.Project" "" "Foldwise project"
  WriteRegStr HKCU "${CLASSES}\Foldwise.Project\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\Foldwise.Project\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro RefreshAssociations

  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "Foldwise"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${PROGRAM},0"
  WriteRegStr HKCU "${UNINSTALL}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\Uninstall Foldwise.exe"'
  WriteRegStr HKCU "${UNINSTALL}" "QuietUninstallString" '"$INSTDIR\Uninstall Foldwise.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL}" "NoRepair" 1
SectionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall Foldwise.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Foldwise.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.foldwise" ""
  ${If} $0 == "Foldwise.Project"
    DeleteRegKey HKCU "${CLASSES}\.foldwise"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\Foldwise.Project"
  DeleteRegKey HKCU "${APP_PATH}"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro RefreshAssociations
SectionEnd
