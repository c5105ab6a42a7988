// All that is loaded with the first use of the Files pane.
export { create, rename } from './entries';
export { read } from './reading';
export { save } from './saving';
export { find, search } from './search';
export { listTrash, moveToTrash, restore } from './trash';
export { followFolder, followMarks, followStamp } from './watching';
