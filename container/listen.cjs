// Runs once in a fighter's network namespace, and hands the monitor a socket that listens there.
// So the gateway needs no process inside the arena, and knows who calls by the socket that is called.
const server = require('node:net').createServer();
server.listen(Number(process.argv[2]), process.argv[3], () => process.send('listening', server, () => process.exit()));
