export const sharing = {
  people: {
    owner: 'Owner',
    answered: (name: string, allowed: boolean) => `${name} ${allowed ? 'allowed' : 'denied'}`,
    aCall: 'a call',
  },
};
