// Hands the monitor the listening socket with the given number. A call is waiting, and only the gateway may accept it:
// so this exits before its event loop runs, and sends the bare handle, where a Server would listen on arrival.
const server = require('node:net').createServer();
process.send('listening', server.listen({ fd: Number(process.argv[2]) })._handle);
process.exit();
