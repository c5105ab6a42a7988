// Stands in for browsr-agent.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';

if (process.argv[2] === 'manifest') {
  console.log('{"manifest_version":1,"tool_schema_version":1,"entry":{"args":["serve"]}}');
} else {
  const server = new McpServer({ name: 'browsr', version: '1' });
  server.registerTool('search', { inputSchema: { q: z.string() } }, ({ q }) => ({
    content: [{ type: 'text', text: `${process.argv.slice(2).join(' ')}: ${q}` }],
  }));
  await server.connect(new StdioServerTransport());
}
