appId: dev.coppice.app
productName: Coppice
directories:
  buildResources: build
  output: dist
files:
  - bin/**
  - out/**
  - '!node_modules/@anthropic-ai/sandbox-runtime/vendor/srt-win/**'
# The native modules are N-API, so one build serves Node and Electron.
npmRebuild: false
# Programs cannot be started from inside the archive.
asarUnpack:
  - node_modules/node-pty/**
  - node_modules/@parcel/watcher*/**
  - node_modules/@vscode/ripgrep*/**
  - node_modules/@napi-rs/keyring*/**
  - node_modules/@anthropic-ai/sandbox-runtime/vendor/**
mac:
  category: public.app-category.developer-tools
linux:
  category: Development
  target: AppImage
