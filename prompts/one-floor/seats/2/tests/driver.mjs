export { total as default } from 'file:///app/src/receipt.js';
