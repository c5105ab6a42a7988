// The seccomp filter of a confined command, as the classic BPF program that bubblewrap takes.
import { constants } from 'node:os';
import { msg, PhrasedError } from '../../../core/text/phrase';

const MACHINES = {
  x64: {
    arch: 0xc000003e,
    clone: 56,
    unshare: 272,
    setns: 308,
    socket: 41,
    keyring: [248, 249, 250],
  },
  arm64: {
    arch: 0xc00000b7,
    clone: 220,
    unshare: 97,
    setns: 268,
    socket: 198,
    keyring: [217, 218, 219],
  },
};
// These have one number everywhere.
const [IO_URING_SETUP, OPEN_TREE, FSOPEN, CLONE3, OPEN_TREE_ATTR] = [425, 428, 430, 435, 467];
const FIRST_X32_CALL = 0x40000000;
const CLONE_NEWNS = 0x20000;
const AF_VSOCK = 40;

const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06];
const [CALL_AT, ARCH_AT, FIRST_ARGUMENT_AT] = [0, 4, 16];
const ALLOW = 0x7fff0000;
const FAIL_WITH = 0x50000;

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, value: number];

const load = (offset: number): Instruction => [LOAD, 0, 0, offset];
const answer = (value: number): Instruction => [RETURN, 0, 0, value];
const absent = answer(FAIL_WITH | constants.errno.ENOSYS);
const when = (test: number, value: number, ...then: Instruction[]): Instruction[] => [
  [test, 0, then.length, value],
  ...then,
];
const refuseFirstArgument = (call: number, test: number, value: number) =>
  when(
    IF_EQUAL,
    call,
    load(FIRST_ARGUMENT_AT),
    ...when(test, value, answer(FAIL_WITH | constants.errno.EPERM)),
    answer(ALLOW),
  );

/**
 * Guards are mounts, which hold only in their own mount namespace, so a command gets no other.
 * Other namespaces stay open for browsers' own sandboxes. The kernel's keyring holds credentials,
 * and a vsock leads out of a virtual machine past the network namespace.
 */
export function systemCallFilter(machine: string): Buffer {
  if (machine !== 'x64' && machine !== 'arm64')
    throw new PhrasedError(msg`There is no sandbox for the processor ${machine}.`);
  const { arch, clone, unshare, setns, socket, keyring } = MACHINES[machine];
  // The arguments of clone3 and io_uring cannot be inspected. Their users fall back on older calls.
  const missing = [CLONE3, IO_URING_SETUP, setns, OPEN_TREE, OPEN_TREE_ATTR, FSOPEN, ...keyring];
  const program: Instruction[] = [
    load(ARCH_AT),
    [IF_EQUAL, 1, 0, arch],
    absent,
    load(CALL_AT),
    ...when(IF_AT_LEAST, FIRST_X32_CALL, absent),
    ...missing.flatMap((call) => when(IF_EQUAL, call, absent)),
    ...[clone, unshare].flatMap((call) => refuseFirstArgument(call, IF_ANY_BIT, CLONE_NEWNS)),
    ...refuseFirstArgument(socket, IF_EQUAL, AF_VSOCK),
    answer(ALLOW),
  ];
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(([code, skipIfTrue, skipIfFalse, value], index) => {
    bytes.writeUInt16LE(code, index * 8);
    bytes.set([skipIfTrue, skipIfFalse], index * 8 + 2);
    bytes.writeUInt32LE(value, index * 8 + 4);
  });
  return bytes;
}
