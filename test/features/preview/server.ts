/** Serves the files beside it, on the port that it is given or a free one. `/to?URL` redirects. */
export const SERVER = `const server = require('http').createServer(({ url }, response) => {
  const [path, query] = url.split('?');
  if (path === '/to') return response.writeHead(302, { location: query }).end();
  const type = path.endsWith('.js') ? 'text/javascript' : 'text/html';
  require('fs').readFile('.' + path.replace(/\\/$/, '/index.html'), (error, body) =>
    response.writeHead(error ? 404 : 200, { 'content-type': type }).end(body));
}).listen(Number(process.argv[2] ?? 0), '127.0.0.1', () =>
  console.log('At http://localhost:' + server.address().port + '/ now'));`;

export const SERVE = `'${process.execPath}' serve.cjs`;

/** For a page: a promise that settles once WebRTC has done with a STUN server on that port. */
export const tryingWebRtc = (port) => `new Promise((done) => {
  const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${port}' }] });
  peer.onicecandidate = ({ candidate }) => candidate || done();
  peer.createDataChannel('');
  peer.setLocalDescription();
})`;
