// Menus are no part of the page. They are read as a screen reader would read them.
import { expect } from '@playwright/test';

const DESKTOP = ['org.a11y.atspi.Registry', '/org/a11y/atspi/accessible/root'];
const ACCESSIBLE = 'org.a11y.atspi.Accessible';
const STATES = { enabled: 8, showing: 25 };
const PAGE = 'document web';

export class Widgets {
  constructor(bus) {
    this.bus = bus;
  }

  /** All that are on the screen, in order, as `{ role, name, isEnabled }`. */
  async showing(object = DESKTOP, depth = 0) {
    const ask = (method) => this.bus.call(object, `${ACCESSIBLE}.${method}`);
    try {
      const [role, name, [states], children] = await Promise.all([
        ask('GetRoleName'),
        this.bus.property(object, ACCESSIBLE, 'Name'),
        ask('GetState'),
        ask('GetChildren'),
      ]);
      const is = (state) => Boolean(states & (1 << STATES[state]));
      // The desktop and its applications are never said to show.
      if (role === PAGE || (depth > 1 && !is('showing'))) return [];
      const inside = await Promise.all(children.map((child) => this.showing(child, depth + 1)));
      return [{ object, role, name, isEnabled: is('enabled') }, ...inside.flat()];
    } catch {
      // It has gone meanwhile.
      return [];
    }
  }

  /** The labels of the items that can be chosen in the open menus, without their keys. */
  async items() {
    const all = await this.showing();
    return all.filter(({ role, isEnabled }) => role === 'menu item' && isEnabled).map(labelOf);
  }

  /** Of a menu's title or item, in pixels of the screen. */
  async middleOf(label) {
    let all;
    const labels = async () =>
      (all = (await this.showing()).filter((each) => each.isEnabled)).map(labelOf);
    await expect.poll(labels).toContain(label);
    const { object } = all.findLast((each) => labelOf(each) === label);
    const [x, y, width, height] = await this.bus.call(
      object,
      'org.a11y.atspi.Component.GetExtents',
      'u',
      0,
    );
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
  }
}

const labelOf = ({ name }) => name.replace(/ (Ctrl\+\S+|F\d+)$/, '');
