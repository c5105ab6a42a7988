// The environment variables that hold a credential. Only names that a tool documents count, so what
// a project's tests need stays: DATABASE_URL, PGPASSWORD, JWT_SECRET, a payment service's test key.
import type { Environment } from '../config/home';
import { hostIn, merged, passwordsInUrls, tokensOfKnownMake, type Span } from './spans';

const BY_HOST: Record<string, string> = {
  'github.com':
    'GH_TOKEN GITHUB_(API_|PERSONAL_ACCESS_)?TOKEN GITHUB_PAT HOMEBREW_GITHUB_API_TOKEN',
  'gitlab.com': 'GITLAB_(ACCESS_|PRIVATE_)?TOKEN GL_TOKEN',
  'registry.npmjs.org': 'NPM_(AUTH_)?TOKEN NODE_AUTH_TOKEN',
  'upload.pypi.org': 'PYPI_(API_)?TOKEN TWINE_PASSWORD UV_PUBLISH_(TOKEN|PASSWORD)',
  'crates.io': 'CARGO_REGISTRY_TOKEN',
  'rubygems.org': 'GEM_HOST_API_KEY RUBYGEMS_API_KEY',
  'huggingface.co': 'HF_TOKEN HUGGING_?FACE_(HUB_)?TOKEN HUGGINGFACEHUB_API_TOKEN',
  '': `AWS_(SECRET_(ACCESS_)?KEY|SESSION_TOKEN|SECURITY_TOKEN|BEARER_TOKEN_BEDROCK)
    AWS_CONTAINER_AUTHORIZATION_TOKEN CODEARTIFACT_AUTH_TOKEN (AZURE|ARM)_CLIENT_SECRET
    (AZURE|ARM)_CLIENT_CERTIFICATE_PASSWORD ARM_(ACCESS_KEY|SAS_TOKEN|OIDC_TOKEN) AZURE_PASSWORD
    AZURE_STORAGE_(KEY|SAS_TOKEN|CONNECTION_STRING) AZURE_DEVOPS_EXT_PAT SYSTEM_ACCESSTOKEN
    GOOGLE_(API_KEY|CREDENTIALS|OAUTH_ACCESS_TOKEN) CLOUDSDK_AUTH_ACCESS_TOKEN FIREBASE_TOKEN
    (CLOUDFLARE|CF)_API_(TOKEN|KEY) DIGITALOCEAN_(ACCESS_)?TOKEN HCLOUD_TOKEN LINODE_(CLI_)?TOKEN
    SCW_SECRET_KEY VULTR_API_KEY IBMCLOUD_API_KEY ALIBABA_CLOUD_ACCESS_KEY_SECRET OS_PASSWORD
    HEROKU_API_KEY VERCEL_TOKEN NETLIFY_AUTH_TOKEN FLY_(API|ACCESS)_TOKEN RAILWAY_(API_)?TOKEN
    SUPABASE_ACCESS_TOKEN EXPO_TOKEN DENO_(DEPLOY_TOKEN|AUTH_TOKENS) NGROK_AUTHTOKEN
    DATABRICKS_(TOKEN|CLIENT_SECRET) SNOWFLAKE_PASSWORD MODAL_TOKEN_SECRET
    (VAULT|BAO|NOMAD|CONSUL_HTTP|TFE|DOPPLER|INFISICAL)_TOKEN VAULT_SECRET_ID TF_TOKEN_\\w+
    PULUMI_(ACCESS_TOKEN|CONFIG_PASSPHRASE) ARGOCD_AUTH_TOKEN HELM_KUBETOKEN SOPS_AGE_KEY
    OP_(SERVICE_ACCOUNT_TOKEN|CONNECT_TOKEN|SESSION_\\w+) BW_(SESSION|PASSWORD|CLIENTSECRET)
    BWS_ACCESS_TOKEN (GH|GITHUB)_ENTERPRISE_TOKEN GITEA_TOKEN BITBUCKET_(TOKEN|APP_PASSWORD)
    ACTIONS_(RUNTIME_TOKEN|ID_TOKEN_REQUEST_TOKEN) CI_(JOB_(TOKEN|JWT(_V2)?)|(REGISTRY|DEPLOY)_PASSWORD)
    CI_DEPENDENCY_PROXY_PASSWORD CIRCLE(CI_CLI)?_TOKEN CIRCLE_OIDC_TOKEN(_V2)? JENKINS_API_TOKEN
    BUILDKITE_(AGENT_(ACCESS_)?|API_)TOKEN (CODECOV|SONAR|SNYK|TURBO|COVERALLS_REPO|SENTRY_AUTH)_TOKEN
    NX_CLOUD_ACCESS_TOKEN DOCKER(HUB)?_(PASSWORD|TOKEN) DOCKER_AUTH_CONFIG COSIGN_(PASSWORD|PRIVATE_KEY)
    YARN_NPM_AUTH_(TOKEN|IDENT) BUN_(AUTH|CONFIG)_TOKEN NPM_CONFIG_.*(_AUTH(TOKEN)?|_PASSWORD|TOKEN)
    COREPACK_NPM_(TOKEN|PASSWORD) CARGO_REGISTRIES_\\w+_(TOKEN|SECRET_KEY) UV_INDEX_\\w+_PASSWORD
    POETRY_(PYPI_TOKEN_\\w+|HTTP_BASIC_\\w+_PASSWORD) (FLIT|MATURIN|PDM_PUBLISH)_PASSWORD
    MATURIN_PYPI_TOKEN HATCH_INDEX_AUTH ANACONDA_API_TOKEN COMPOSER_AUTH HEX_API_KEY
    NUGET_(API_KEY|AUTH_TOKEN) VSS_NUGET_EXTERNAL_FEED_ENDPOINTS (VSCE|OVSX)_PAT
    (MAVEN|OSSRH|SONATYPE|NEXUS|ARTIFACTORY)_(PASSWORD|TOKEN|API_KEY) (JF|JFROG)_ACCESS_TOKEN
    ORG_GRADLE_PROJECT_\\w*(PASSWORD|TOKEN|SIGNING(INMEMORY)?KEY) (MAVEN_)?GPG_(PASSPHRASE|PRIVATE_KEY)
    (WIN_)?CSC_KEY_PASSWORD APPLE_APP_SPECIFIC_PASSWORD (FASTLANE|MATCH)_PASSWORD SSH_PRIVATE_KEY SSHPASS
    SLACK_(BOT_|APP_|USER_)?TOKEN (DD|DATADOG)_(API|APP)_KEY WANDB_API_KEY KAGGLE_(KEY|API_TOKEN)
    REPLICATE_API_TOKEN CLAUDE_CODE_OAUTH_TOKEN (CODEX|CURSOR|AMP)_API_KEY COPILOT_GITHUB_TOKEN`,
};
const NAMES = Object.entries(BY_HOST).map(([host, names]) => ({
  host: host || undefined,
  pattern: new RegExp(`^(?:${names.split(/\s+/).join('|')})$`, 'i'),
}));
/** The addresses of registries and repositories, as opposed to those of a project's databases. */
const ADDRESSES =
  /^(?:PIP_|UV_|PDM_|POETRY_|PIPENV_|CONDA_|P?NPM_CONFIG_|YARN_|BUN_CONFIG_|COREPACK_|CARGO_|BUNDLE_|GIT_CONFIG_|GOPROXY$|CI_REPOSITORY_URL$|(?:HTTPS?|ALL)_PROXY$)/i;
/** What emulators such as LocalStack are given because an SDK insists on a key. */
const STAND_IN = /^(?:test(?:ing)?|dummy|fake|local(?:stack)?|minioadmin|)$/i;

/** The secrets in each value, by name: all of it, unless it is an address with a password. */
export function tokenVariables(environment: Environment): Map<string, Span[]> {
  const all = Object.entries(environment).map(
    ([name, value = '']) => [name, secretsInVariable(name, value)] as const,
  );
  return new Map(all.filter(([, secrets]) => secrets.length > 0));
}

export function secretsInVariable(name: string, value: string): Span[] {
  if (STAND_IN.test(value)) return [];
  const whole = { start: 0, end: value.length };
  const named = NAMES.find(({ pattern }) => pattern.test(name));
  if (named) return [{ ...whole, host: named.host ?? hostIn(name), registry: registryOf(name) }];
  const gems = bundlerHost(name);
  if (gems) return [{ ...whole, start: value.indexOf(':') + 1, host: gems }];
  const header = /^GIT_CONFIG_VALUE_\d+$/.test(name) && /^authorization: *\w+ +/i.exec(value);
  if (header) return [{ ...whole, start: header[0].length }];
  return merged([
    ...(ADDRESSES.test(name) ? passwordsInUrls(value) : []),
    ...tokensOfKnownMake(value),
  ]);
}

/** Bundler keeps the login for gems.my-company.com under BUNDLE_GEMS__MY___COMPANY__COM. */
export function bundlerHost(name: string): string | undefined {
  const key = /^BUNDLE_(?!(?:BUILD|LOCAL|MIRROR|GEM|PATH)__)(?:HTTPS?:\/\/)?(\w+__\w+)/.exec(name);
  return key?.[1]?.replaceAll('___', '-').replaceAll('__', '.').toLowerCase();
}

function registryOf(name: string): string | undefined {
  const named = /^(?:CARGO_REGISTRIES|UV_INDEX|POETRY_HTTP_BASIC)_(\w+)_(?:TOKEN|PASSWORD)$/;
  const registry = named.exec(name)?.[1];
  return registry && registryKey(registry);
}

/** One spelling for a registry's name in a file and in a variable. */
export function registryKey(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '-');
}
