export const checks = {
  checks: {
    title: 'Checks',
    run: 'Run checks',
    stop: 'Stop',
    states: {
      waiting: 'Checks queued',
      running: 'Checking…',
      passed: 'Checks pass',
      failed: 'Checks fail',
      unprepared: 'Checks lack set-up',
      stale: 'Changed since the checks',
    },
    took: (duration: string, when: string) => `Took ${duration}, ${when}`,
    output: 'Output of the checks',
    printed: 'Output',
    silent: 'Nothing was printed.',
    unset: 'No check is set',
    unsetText: "A command that passes when the work is good, such as the project's tests.",
    command: 'Check command',
    saveAndRun: 'Save and run',
  },
};
