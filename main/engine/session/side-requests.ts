import type { Usage } from '../../core/messages';
import { askAside, type SideAnswer, type SideRequest } from '../../core/side-request';
import type { Journal } from '../log/journal';
import type { ModelChoice } from './model-choice';

/** Asks the session's model, and counts the tokens as the session's. */
export async function askInSession(
  { journal, modelChoice }: { journal: Journal; modelChoice: ModelChoice },
  request: SideRequest,
): Promise<SideAnswer> {
  const model = modelChoice.model ?? (await modelChoice.lookUp(journal.projection.choices.model));
  let usage: Usage | undefined;
  const answer = await askAside(model, request, (used) => (usage = used));
  if (usage) {
    await journal.appendIfFree({
      type: 'usage',
      purpose: request.purpose,
      model: model.name,
      usage,
    });
  }
  return answer;
}
