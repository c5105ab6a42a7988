// Azure is asked for a deployment by the name that its owner gave it. Its `/models` lists only what
// could be deployed.
import type { Endpoint, ModelFacts } from './adapter';
import { HttpError } from './failures';
import { objectsIn, probe, rootOf } from './probe';

/** The last version in which a resource's key may list its deployments. */
const LISTING_VERSION = '2023-03-15-preview';
/** OpenAI's own models take either API, and the others only Chat Completions. */
const OPENAI_MODEL = /^(gpt-[4-9]|o\d|codex)/;

/** Empty where Azure does not tell. Any name is tried then. */
export async function listDeployments(
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<ModelFacts[]> {
  const { baseUrl = '', key } = endpoint;
  const url = `${rootOf(baseUrl)}/deployments?api-version=${LISTING_VERSION}`;
  const [access, deployments] = await Promise.all([
    probe(endpoint, `${baseUrl}/models`, signal),
    probe({ ...endpoint, key: undefined }, url, signal, key ? { 'api-key': key } : {}),
  ]);
  if (access.status >= 400 && deployments.status >= 400)
    throw new HttpError(access.status, `status ${access.status}`);
  return objectsIn(deployments.body.data).flatMap(({ id, model }): ModelFacts[] => {
    if (typeof id !== 'string' || typeof model !== 'string') return [];
    return [{ id, baseModel: model, apis: OPENAI_MODEL.test(model) ? undefined : ['openai-chat'] }];
  });
}
