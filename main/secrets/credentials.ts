// Tells the files that hold a credential, of which Coppice makes no copy.
import { knownKeys } from './known-keys';

/** A larger file is no credential, whatever it holds. */
export const LARGEST_CREDENTIAL_BYTES = 65_536;

const FOLDERS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.config/gcloud', '.password-store'],
  ...['.local/share/keyrings', 'Library/Keychains'],
];
const FILES = [
  ...['.netrc', '_netrc', '.git-credentials', '.pypirc', '.pgpass', '.vault-token'],
  ...['.docker/config.json', '.kube/config', '.config/gh/hosts.yml', '.gem/credentials'],
  ...['.cargo/credentials', '.cargo/credentials.toml', '.terraform.d/credentials.tfrc.json'],
  ...['.codex/auth.json', '.claude/.credentials.json', '.gemini/oauth_creds.json'],
  ...['id_rsa', 'id_dsa', 'id_ecdsa', 'id_ecdsa_sk', 'id_ed25519', 'id_ed25519_sk'],
];
const WELL_KNOWN = new RegExp(
  `/(?:(?:${FOLDERS.join('|')})/|(?:${FILES.join('|')})$)`.replaceAll('.', '\\.'),
  'i',
);
// As a key file has it, or a service account's JSON. Source code that only quotes one is no match.
const PRIVATE_KEY = /(?:^|"private_key": ?")-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:$|\\n)/m;
const REGISTRY_SETTINGS = /\/\.(?:npmrc|yarnrc\.yml)$/;
// A variable in the token's place is no secret.
const REGISTRY_TOKEN = /(?:_auth|_authToken|_password|npmAuthToken|npmAuthIdent) *[=:] *"?[^\s"$]/;

/** `path` is absolute, with forward slashes, and with one at the end for a folder. */
export function isCredentialPlace(path: string): boolean {
  return WELL_KNOWN.test(path);
}

export function holdsCredential(path: string, content: string): boolean {
  return (
    PRIVATE_KEY.test(content) ||
    (REGISTRY_SETTINGS.test(path) && REGISTRY_TOKEN.test(content)) ||
    knownKeys.mask(content) !== content
  );
}
