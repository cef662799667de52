// Answers the questions of uses.py with TypeScript's language service: JSON in, JSON out.
// Arguments: the folder of the `typescript` package, the repository.
// A word is a use when "find all references" lists it. Files outside of the root tsconfig.json get no answer.
const fs = require('fs')
const path = require('path')

const ts = require(path.resolve(process.argv[2]))
const root = process.argv[3]
const questions = JSON.parse(fs.readFileSync(0, 'utf8'))

const { config } = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile)
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, root)
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getProjectVersion: () => '1',
  getScriptVersion: () => '1',
  getScriptFileNames: () => fileNames,
  getScriptSnapshot: file => (fs.existsSync(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined),
  getCurrentDirectory: () => root,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
})

function locate([file, , byte]) {
  const absolute = path.join(root, file)
  return [absolute, new TextDecoder().decode(fs.readFileSync(absolute).subarray(0, byte)).length]
}

const references = new Map()

function answer([, symbol, place]) {
  if (![symbol, place].every(([file]) => service.getProgram().getSourceFile(path.join(root, file)))) return null
  const key = String(symbol)
  if (!references.has(key)) {
    const found = service.getReferencesAtPosition(...locate(symbol)) ?? []
    references.set(key, new Set(found.map(({ fileName, textSpan }) => String([fileName, textSpan.start]))))
  }
  const position = locate(place)
  if (references.get(key).has(String(position))) return true
  return service.getDefinitionAtPosition(...position)?.length ? false : null
}

console.log(JSON.stringify(questions.map(answer)))
