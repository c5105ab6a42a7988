import type { Plugin } from '../../core/plugin';

const web: Plugin = () => undefined;

export default web;
