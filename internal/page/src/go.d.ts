// Go's own glue for js/wasm, which the build takes from the Go that compiles the app.
declare module "wasm_exec";

declare class Go {
  argv: string[];
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare const process: { cwd(): string };
