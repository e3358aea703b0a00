const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("holdcheck").get("path");
  client = new LanguageClient(
    "holdcheck",
    { command, args: ["server"] },
    {
      documentSelector: [{ language: "htcondor" }, { language: "python", scheme: "file" }],
      synchronize: { fileEvents: workspace.createFileSystemWatcher("**/.holdcheck.{yaml,yml}") },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
