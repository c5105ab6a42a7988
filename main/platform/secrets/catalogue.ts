// The one list of where credentials are kept. A path starts from the user's home, from a variable
// (`$NAME`), or from every folder in which a platform keeps settings (`{config}`) or data (`{data}`).

const words = (text: string) => text.trim().split(/\s*[\n,]\s*/);

/** Hidden whole. A folder stands for its files wherever it holds nothing that a build needs. */
export const HIDDEN = Object.values({
  keys: `.ssh, .gnupg, $GNUPGHOME, .putty, .minisign, .sigstore, .step, $SOPS_AGE_KEY_FILE
    {config}/sops/age, {config}/age, .android/adbkey, .pki`,
  keyrings: `{data}/keyrings, .gnome2/keyrings, {data}/kwalletd, {data}/python_keyring
    Library/Keychains, {config}/Microsoft/Credentials, {data}/Microsoft/Credentials
    {config}/Microsoft/Protect, {data}/Microsoft/Vault, .password-store, $PASSWORD_STORE_DIR
    {data}/gopass, .op, {config}/op, {config}/1Password, {config}/Bitwarden
    {config}/Bitwarden CLI, .lpass, {data}/lpass, .authinfo, .authinfo.gpg
    {config}/environment.d, {config}/fish/fish_variables`,
  clouds: `.aws, $AWS_SHARED_CREDENTIALS_FILE, $AWS_CONFIG_FILE, $AWS_WEB_IDENTITY_TOKEN_FILE
    $AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE, .awsvault, .s3cfg, .boto, .passwd-s3fs, .mc
    .azure, $AZURE_CONFIG_DIR, $AZURE_FEDERATED_TOKEN_FILE, $AZURE_CLIENT_CERTIFICATE_PATH, .azd/auth
    .IdentityService, {data}/.IdentityService, {config}/gcloud, $CLOUDSDK_CONFIG, .gsutil
    $GOOGLE_APPLICATION_CREDENTIALS, $CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE, .oci, .aliyun
    .bluemix, {config}/doctl, {config}/hcloud, {config}/linode-cli, {config}/scw, .vultr-cli.yaml
    {config}/openstack, {config}/rclone, .rclone.conf, $RCLONE_CONFIG, .databrickscfg
    .databricks/token-cache.json, .modal.toml`,
  hosting: `.fly/config.yml, {data}/com.vercel.cli, {config}/netlify, .netlify/config.json
    Library/Preferences/netlify, .wrangler/config, {config}/.wrangler/config, .cloudflared
    Library/Preferences/.wrangler/config, {config}/configstore/firebase-tools.json
    {config}/configstore/snyk.json, .railway/config.json, .supabase/access-token, {config}/stripe
    .expo/state.json, {config}/ngrok, .ngrok2, .sentryclirc, .circleci/cli.yml, .travis/config.yml`,
  forges: `{config}/gh, {config}/GitHub CLI, $GH_CONFIG_DIR, {config}/hub, {config}/glab-cli
    $GLAB_CONFIG_DIR, {config}/tea, .gitcookies, .git-credential-cache, .cache/git/credential
    $XDG_CACHE_HOME/git/credential, .gcm, .subversion/auth, .arcrc`,
  containers: `.docker/config.json, $DOCKER_CONFIG/config.json, .dockercfg, .docker/contexts/tls
    .docker/key.pem, $DOCKER_CERT_PATH/key.pem, .docker/machine, .docker/trust/private
    {config}/containers/auth.json, $XDG_RUNTIME_DIR/containers/auth.json, $REGISTRY_AUTH_FILE
    {config}/helm/registry, {config}/helm/repositories.yaml, Library/Preferences/helm
    $HELM_CONFIG_HOME/registry, $HELM_CONFIG_HOME/repositories.yaml, $HELM_REGISTRY_CONFIG
    $HELM_REPOSITORY_CONFIG, .kube, $KUBECONFIG, .minikube/profiles, .minikube/certs
    .minikube/ca.key, .talos, {config}/argocd, .tsh`,
  infrastructure: `.terraform.d/credentials.tfrc.json, {config}/terraform.d/credentials.tfrc.json
    {config}/opentofu/credentials.tfrc.json, .pulumi/credentials.json, $PULUMI_HOME/credentials.json
    .vault-token, .doppler, .infisical, .ansible/galaxy_token, $ANSIBLE_VAULT_PASSWORD_FILE, .chef`,
  databases: `.pgpass, $PGPASSFILE, {config}/postgresql/pgpass.conf, .pg_service.conf
    .postgresql/postgresql.key, .my.cnf, .mylogin.cnf, .mongodb, .mongorc.js, .snowsql
    .snowflake, {config}/snowflake, .dbt/profiles.yml, .cassandra, {data}/DBeaverData`,
  registries: `.pypirc, .gem/credentials, {data}/gem/credentials, .hex/hex.config, {config}/hex
    .pub-cache/credentials.json, {config}/dart/pub-credentials.json, {config}/dart/pub-tokens.json
    .m2/settings-security.xml, .sbt/.credentials, .ivy2/.credentials, .lein/credentials.clj.gpg
    .jfrog, .continuum/anaconda-client/tokens, {config}/binstar, .conan2/credentials.json`,
  models: `.cache/huggingface/token, .cache/huggingface/stored_tokens, .huggingface/token
    $XDG_CACHE_HOME/huggingface/token, $XDG_CACHE_HOME/huggingface/stored_tokens, $HF_HOME/token
    $HF_HOME/stored_tokens, $HF_TOKEN_PATH, .kaggle, {config}/kaggle, .ollama/id_ed25519
    {config}/io.datasette.llm/keys.json`,
  agents: `{config}/anthropic, {config}/Anthropic, $ANTHROPIC_CONFIG_DIR, .claude.json
    .claude/.credentials.json, .claude/projects, .claude/history.jsonl, .claude/backups
    .claude.json.backup, $CLAUDE_CONFIG_DIR/.credentials.json, $CLAUDE_CONFIG_DIR/.claude.json
    $CLAUDE_CONFIG_DIR/projects, {config}/Claude, .codex/auth.json, .codex/.credentials.json
    .codex/sessions, .codex/history.jsonl, $CODEX_HOME/auth.json, $CODEX_HOME/sessions
    .gemini/oauth_creds.json, .gemini/mcp-oauth-tokens.json, .gemini/.env, .qwen/oauth_creds.json
    {data}/opencode/auth.json, {data}/opencode/mcp-auth.json, .pi/agent/auth.json, .mcp-auth
    {config}/github-copilot, .copilot/config.json, {config}/cursor/auth.json, .cursor/mcp.json
    {config}/Cursor/User/globalStorage, {config}/Code/User/globalStorage, {data}/amp/secrets.json
    {config}/goose/secrets.yaml, .aider/oauth-keys.env, .aider.conf.yml, .continue/config.json
    .continue/config.yaml, .continue/.env`,
  browsers: `.mozilla, {config}/mozilla, {config}/Mozilla, {config}/Firefox, .librewolf, .zen
    .thunderbird, {config}/Thunderbird, Library/Thunderbird, {config}/google-chrome
    {config}/google-chrome-beta, {config}/google-chrome-unstable, {config}/chromium
    {config}/microsoft-edge, {config}/vivaldi, {config}/opera, {config}/BraveSoftware
    {config}/Opera Software, {data}/BraveSoftware/Brave-Browser/User Data
    Library/Application Support/Google/Chrome, Library/Application Support/Chromium
    Library/Application Support/Microsoft Edge, Library/Application Support/Vivaldi
    Library/Application Support/Arc, Library/Safari, Library/Cookies
    Library/Containers/com.apple.Safari, {data}/Google/Chrome/User Data, {data}/Chromium/User Data
    {data}/Microsoft/Edge/User Data, {data}/Vivaldi/User Data, snap/firefox, snap/chromium
    .var/app/org.mozilla.firefox, .var/app/com.google.Chrome, .var/app/org.chromium.Chromium
    .var/app/com.brave.Browser, {config}/Slack, {config}/discord, {config}/Signal`,
  histories: `.bash_history, .zsh_history, .zhistory, .histfile, .sh_history, .history, $HISTFILE
    $ZDOTDIR/.zsh_history, .zsh_sessions, .bash_sessions, {data}/fish/fish_history, {data}/atuin
    {config}/nushell/history.txt, {config}/Microsoft/Windows/PowerShell/PSReadLine
    {data}/powershell/PSReadLine, .python_history, .node_repl_history, .irb_history
    .psql_history, .mysql_history, .sqlite_history, .rediscli_history, .dbshell`,
}).flatMap(words);

/** Nothing but logins, in a format that says which host each is for. Builds use them. */
export const LOGINS = {
  netrc: words('.netrc, _netrc, $NETRC'),
  urls: words('.git-credentials, {config}/git/credentials'),
  toml: words(`.cargo/credentials, .cargo/credentials.toml, $CARGO_HOME/credentials
    $CARGO_HOME/credentials.toml, {config}/pypoetry/auth.toml, $POETRY_CONFIG_DIR/auth.toml
    {data}/uv/credentials/credentials.toml`),
  json: words('.composer/auth.json, {config}/composer/auth.json, $COMPOSER_HOME/auth.json'),
};

/** The user's settings that may hold a secret, by format. The rest of each must still count. */
export const USER_SETTINGS = {
  npm: words(`.npmrc, $NPM_CONFIG_USERCONFIG, $npm_config_userconfig, $NPM_CONFIG_GLOBALCONFIG
    .yarnrc, {config}/pnpm/rc, {config}/pnpm/auth.ini, Library/Preferences/pnpm/rc
    Library/Preferences/pnpm/auth.ini, {data}/pnpm/config/rc`),
  yarn: words('.yarnrc.yml'),
  toml: words(`.bunfig.toml, {config}/.bunfig.toml, .cargo/config, .cargo/config.toml
    $CARGO_HOME/config, $CARGO_HOME/config.toml, {config}/pdm/config.toml, .terraformrc
    {config}/terraform.rc, $TF_CLI_CONFIG_FILE, .tofurc`),
  urls: words(`.pip/pip.conf, {config}/pip/pip.conf, {config}/pip/pip.ini, pip/pip.ini
    $PIP_CONFIG_FILE, {config}/uv/uv.toml, $UV_CONFIG_FILE, {config}/pypoetry/config.toml
    .condarc, {config}/conda/.condarc, $CONDARC, .mambarc, .gemrc, {config}/go/env, $GOENV`),
  maven: words('.m2/settings.xml'),
  nuget: words('.nuget/NuGet/NuGet.Config, {config}/NuGet/NuGet.Config'),
  properties: words(`.gradle/gradle.properties, $GRADLE_USER_HOME/gradle.properties, .hgrc
    .wgetrc, .curlrc`),
  bundler: words('.bundle/config, $BUNDLE_USER_CONFIG, $BUNDLE_USER_HOME/config'),
  git: words('.gitconfig, .gitconfig.local, {config}/git/config, $GIT_CONFIG_GLOBAL'),
  shell: words(`.bashrc, .bash_profile, .profile, .zshrc, .zshenv, .zprofile, $ZDOTDIR/.zshrc
    $ZDOTDIR/.zshenv, $ZDOTDIR/.zprofile, {config}/fish/config.fish, .claude/settings.json
    .codex/config.toml, .gemini/settings.json, .bash_aliases, .bash_login, .bashrc.local, .zshrc.local
    .zshenv.local, .zlogin, .extra, .secrets, .pam_environment, .xprofile, .env, .envrc`),
};

/** The same in a project, from its folder. These names count in any folder. */
export const PROJECT_SETTINGS = {
  npm: words('.npmrc, .yarnrc'),
  yarn: words('.yarnrc.yml'),
  toml: words('bunfig.toml, .cargo/config, .cargo/config.toml'),
  urls: words('pip.conf, pip.ini, uv.toml, .condarc, .git-credentials, .git/FETCH_HEAD'),
  netrc: words('.netrc, _netrc'),
  maven: words('.mvn/settings.xml, .m2/settings.xml'),
  nuget: words('nuget.config, NuGet.Config, NuGet.config'),
  properties: words('gradle.properties, .pypirc'),
  bundler: words('.bundle/config'),
  git: words('.gitconfig, .git/config, .git/config.worktree'),
  shell: words('.envrc, .envrc.local'),
};

/** A credential wherever it lies. In a project, other names such as `.aws` are its own files. */
export const ANYWHERE = words(`id_rsa, id_dsa, id_ecdsa, id_ecdsa_sk, id_ed25519, id_ed25519_sk
  .ssh, .gnupg, .password-store, .authinfo, .netrc, _netrc, .git-credentials, .gitcookies
  .config/git/credentials, .config/gh/hosts.yml, .config/sops/age, .config/rclone/rclone.conf
  .aws/credentials, .aws/sso/cache, .aws/cli/cache, .s3cfg, .passwd-s3fs, .config/gcloud
  .azure/accessTokens.json, .azure/msal_token_cache.json, .azure/service_principal_entries.json
  .kube/config, .docker/config.json, .dockercfg, .vault-token, .terraform.d/credentials.tfrc.json
  .pulumi/credentials.json, .pgpass, .my.cnf, .mylogin.cnf, .databrickscfg, .pypirc
  .gem/credentials, .cargo/credentials, .cargo/credentials.toml, .composer/auth.json
  .m2/settings-security.xml, .sbt/.credentials, .ivy2/.credentials, .kaggle/kaggle.json
  .huggingface/token, .cache/huggingface/token, .claude.json, .claude/.credentials.json
  .codex/auth.json, .gemini/oauth_creds.json, .bash_history, .zsh_history`);
