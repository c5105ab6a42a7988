// A session bus, with the services by which a Linux desktop shows trays and notifications.
import { sessionBus } from 'dbus-native';

const NOTIFICATIONS = ['/org/freedesktop/Notifications', 'org.freedesktop.Notifications'];
const WATCHER = ['/StatusNotifierWatcher', 'org.kde.StatusNotifierWatcher'];
const POWER = [
  '/org/freedesktop/PowerManagement/Inhibit',
  'org.freedesktop.PowerManagement.Inhibit',
];

export class Bus {
  /** Those on show, as `{ id, title, body }`. */
  notifications = [];
  /** The reasons that were given for keeping the machine awake. */
  inhibitions = new Map();
  #trayOwner;
  #lastId = 0;

  constructor(busAddress) {
    this.client = sessionBus({ busAddress, timeout: 20_000 });
    // The daemon is ended with the test.
    this.client.connection.on('error', () => undefined);
  }

  async offerServices() {
    this.#offer(NOTIFICATIONS, {
      GetCapabilities: ['', 'as', () => ['actions', 'body', 'body-markup']],
      GetServerInformation: ['', 'ssss', () => ['test', 'test', '1', '1.2']],
      Notify: ['susssasa{sv}i', 'u', (_app, _old, _icon, title, body) => this.#show(title, body)],
      CloseNotification: ['u', '', (id) => void this.#dismiss(id)],
    });
    this.#offer(
      WATCHER,
      {
        RegisterStatusNotifierItem: [
          's',
          '',
          (item, { sender }) => void (this.#trayOwner = [item, sender]),
        ],
      },
      { IsStatusNotifierHostRegistered: true },
    );
    this.#offer(POWER, {
      Inhibit: [
        'ss',
        'u',
        (_app, why) => (this.inhibitions.set(++this.#lastId, why), this.#lastId),
      ],
      UnInhibit: ['u', '', (id) => void this.inhibitions.delete(id)],
    });
    for (const name of [NOTIFICATIONS[1], WATCHER[1], 'org.freedesktop.PowerManagement'])
      await this.client.requestName(name, 0);
  }

  async call([destination, path], name, signature, ...body) {
    const [, inter, member] = /(.*)\.(.*)/.exec(name);
    const given = signature ? { signature, body } : {};
    return await this.client.invoke({ destination, path, interface: inter, member, ...given });
  }

  property(object, inter, name) {
    return this.call(object, 'org.freedesktop.DBus.Properties.Get', 'ss', inter, name);
  }

  clickNotification({ id }) {
    this.client.sendSignal(...NOTIFICATIONS, 'ActionInvoked', 'us', [id, 'default']);
    this.#dismiss(id);
  }

  /** The items of the tray icon's menu, or none if there is no icon. */
  async trayMenu() {
    try {
      const [item, sender] = this.#trayOwner;
      const [, name, path] = /^([^/]*)(.*)$/.exec(item);
      const icon = [name || sender, path || '/StatusNotifierItem'];
      const menu = [icon[0], await this.property(icon, 'org.kde.StatusNotifierItem', 'Menu')];
      const ask = (method, ...rest) => this.call(menu, `com.canonical.dbusmenu.${method}`, ...rest);
      const [, [, , items]] = await ask('GetLayout', 'iias', 0, -1, []);
      return items
        .map(([id, { label }]) => ({
          label,
          click: () => ask('Event', 'isvu', id, 'clicked', ['s', ''], 0),
        }))
        .filter(({ label }) => label);
    } catch {
      return [];
    }
  }

  #show(title, body) {
    this.notifications.push({ id: ++this.#lastId, title, body });
    return this.#lastId;
  }

  #dismiss(gone) {
    this.notifications = this.notifications.filter(({ id }) => id !== gone);
  }

  /** Each method is `[signature of its arguments, signature of its result, function]`. */
  #offer([path, name], methods, flags = {}) {
    const each = (table, pick) =>
      Object.fromEntries(Object.entries(table).map(([key, value]) => [key, pick(value)]));
    this.client.exportInterface({ ...flags, ...each(methods, (method) => method[2]) }, path, {
      name,
      methods: each(methods, ([given, result]) => [given, result, [], []]),
      properties: each(flags, () => 'b'),
    });
  }
}
