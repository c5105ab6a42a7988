import type { Address, GuestRole } from '../backend/contract';
import { Stored } from '../ui/stored.svelte';

const NOTHING = { host: '', port: '', certificateFile: '', keyFile: '', proxyUrl: '' };
const remembered = new Stored('share.address', NOTHING);

/** What the user fills in. An address is remembered, but is used only if it is chosen again. */
export class InvitationForm {
  name = $state('');
  role = $state<GuestRole>('viewer');
  hours = $state('24');
  seesOutput = $state(false);
  seesFiles = $state(false);
  reach = $state<'local' | 'network' | 'proxy'>('local');
  fields = $state({ ...NOTHING, ...remembered.value });

  get address(): Address | undefined {
    const { host, certificateFile, keyFile, proxyUrl } = this.fields;
    const port = this.fields.port.trim() === '' ? undefined : Number(this.fields.port);
    if (this.reach === 'local') return undefined;
    if (this.reach === 'proxy') return { host: '127.0.0.1', port, proxyUrl: proxyUrl.trim() };
    return {
      host: host.trim(),
      port,
      tls: true,
      certificateFile: certificateFile.trim() || undefined,
      keyFile: (certificateFile.trim() && keyFile.trim()) || undefined,
    };
  }

  remember(): void {
    remembered.value = { ...this.fields };
  }
}
