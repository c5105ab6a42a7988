appId: dev.coppice.app
productName: Coppice
artifactName: Coppice-${version}-${os}-${arch}.${ext}
directories:
  buildResources: build
  output: dist
files:
  - bin/**
  - out/**
  - resources/**
  - LICENSE
  - '!node_modules/@anthropic-ai/sandbox-runtime/vendor/{seccomp,srt-!(${os})}/**'
  - '!node_modules/node-pty/{src,deps,third_party,scripts}/**'
  - '!node_modules/node-pty/prebuilds/!(${platform}-*)/**'
  # Only its grammar, as WebAssembly, is used.
  - '!node_modules/tree-sitter-bash/{bindings,node_modules,prebuilds,src}/**'
# The native modules are N-API, so one build serves Node and Electron.
npmRebuild: false
# Programs cannot be started from inside the archive.
asarUnpack:
  - node_modules/node-pty/**
  - node_modules/@parcel/watcher*/**
  - node_modules/@vscode/ripgrep*/**
  - node_modules/@napi-rs/keyring*/**
  - node_modules/@napi-rs/xattr*/**
  - node_modules/@napi-rs/nice*/**
  - node_modules/@anthropic-ai/sandbox-runtime/vendor/**
afterPack: build/after-pack.js
electronFuses:
  # The `coppice` command, Windows' sandbox and the keeper of jobs run on the app's own Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
# This has electron-updater's files written. The app gives it the real address when it updates.
publish:
  provider: generic
  url: https://updates.invalid
mac:
  category: public.app-category.developer-tools
  target:
    - { target: dmg, arch: [arm64, x64] }
    - { target: zip, arch: [arm64, x64] }
  hardenedRuntime: true
  entitlements: build/entitlements.plist
  entitlementsInherit: build/entitlements.plist
  extendInfo:
    # Lets a folder be dropped on the icon in the Dock.
    CFBundleDocumentTypes:
      - CFBundleTypeName: Folder
        CFBundleTypeRole: Editor
        LSHandlerRank: Alternate
        LSItemContentTypes: [public.folder]
win:
  target:
    - { target: nsis, arch: [x64, arm64] }
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
linux:
  category: Development
  # `coppice` is the name of the command line.
  executableName: coppice-desktop
  syncDesktopName: true
  # Icon themes have no folder for one as large as build/icon.png.
  icon: resources/icon.png
  maintainer: The Coppice contributors
  target:
    - { target: AppImage, arch: [x64, arm64] }
    - { target: deb, arch: [x64, arm64] }
toolsets:
  # The default's runtime needs libfuse2, which Ubuntu has not installed since 22.04.
  appimage: 1.0.3
appImage:
  # With a version in its name, an update would move it from where the `coppice` command finds it.
  artifactName: Coppice-${os}-${arch}.${ext}
deb:
  depends:
    # An update is installed with `dpkg`, which would pass over what is only recommended.
    - git
    - bubblewrap
    - socat
    # Electron's. The default list lacks the first two.
    - libasound2t64 | libasound2
    - libgbm1
    - libgtk-3-0
    - libnotify4
    - libnss3
    - libsecret-1-0
    - libxss1
    - libxtst6
    - xdg-utils
  # Electron needs no library for the tray.
  recommends: []
