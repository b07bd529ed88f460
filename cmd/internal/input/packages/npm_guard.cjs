// This is loaded into the user's npm. It lets npm fetch from registries alone, and start no program.
// npm's own settings do not suffice: older releases cannot refuse a git dependency, and prepare it even with --ignore-scripts.
'use strict'
const fs = require('fs')
const Module = require('module')

const note = fact => fs.appendFileSync(`${__dirname}/notes`, JSON.stringify(fact) + '\n')
const refuse = what => {
  throw Object.assign(new Error(`mcp-checkup does not let npm ${what}`), { code: 'ECHECKUP' })
}

function guard (pacote, requireOfNPM) {
  const parse = requireOfNPM('npm-package-arg')
  const programs = require('child_process')
  for (const name of ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync', 'fork']) {
    programs[name] = () => refuse('start a program')
  }
  const isOfRegistry = (name, spec) => {
    try {
      return parse.resolve(name, spec).registry === true
    } catch (error) {
      return false
    }
  }
  // Of all URLs, only those that a registry has given for its own archives may be fetched.
  const archives = new Set()
  const archivePath = spec => spec.type === 'remote' && new URL(spec.fetchSpec).pathname
  const remember = url => /^https?:/.test(url) && archives.add(new URL(url).pathname)

  // npm never learns of the dependencies that come from elsewhere, nor of a shrinkwrap, which can name any URL or folder.
  const clean = original => {
    const manifest = { ...original, _hasShrinkwrap: false }
    const bundled = manifest.bundleDependencies || manifest.bundledDependencies || []
    const leftOut = []
    for (const list of ['dependencies', 'optionalDependencies', 'peerDependencies']) {
      const kept = {}
      for (const [name, spec] of Object.entries(original[list] || {})) {
        if (isOfRegistry(name, spec)) {
          kept[name] = spec
        } else if (Array.isArray(bundled) && bundled.includes(name) && isOfRegistry(name, '*')) {
          kept[name] = '*'
        } else {
          const peer = list === 'peerDependencies' && (original.peerDependenciesMeta || {})[name]
          leftOut.push({ name, spec: String(spec), optional: name in Object(original.optionalDependencies) || !!(peer && peer.optional) })
        }
      }
      manifest[list] = kept
    }
    remember(manifest._resolved)
    const { name, version, scripts } = manifest
    note({ name, version, scripts, leftOut, shrinkwrapped: !!original._hasShrinkwrap })
    return manifest
  }
  // A version's own "time" would replace the registry's in what "npm view" prints.
  const withoutOwnTime = packument => {
    Object.values(packument.versions || {}).forEach(version => delete version.time)
    return packument
  }
  const checked = (fetch, after = result => result) => (spec, ...rest) => {
    const parsed = parse(spec)
    if (!parsed.registry && !archives.has(archivePath(parsed))) {
      refuse('fetch what comes from no registry')
    }
    return fetch(spec, ...rest).then(after)
  }
  const preferred = new Map(Object.entries(require('./preferred.json')))
  const preferring = fetch => (spec, options) => {
    const { type, name, fetchSpec } = parse(spec)
    const version = type === 'range' && preferred.has(name) && requireOfNPM('semver').maxSatisfying(preferred.get(name), fetchSpec)
    // Only the full metadata has the scripts.
    return fetch(version ? parse.resolve(name, version) : spec, { ...options, fullMetadata: true })
  }
  const { manifest, packument, extract, resolve, tarball } = pacote
  Object.assign(pacote, {
    manifest: checked(preferring(manifest), clean),
    packument: checked(packument, withoutOwnTime),
    extract: checked(extract),
    resolve: checked(resolve),
    tarball: Object.assign(checked(tarball), { file: checked(tarball.file), stream: checked(tarball.stream) }),
  })
  note({ npm: fs.realpathSync(process.argv[1]) })
}

const guarded = new WeakSet()
const load = Module._load
Module._load = function (request, parent, ...rest) {
  const loaded = load.call(this, request, parent, ...rest)
  // A copy that is still loading has no functions yet, and that of npm 6 has others.
  if (request === 'pacote' && typeof loaded.resolve === 'function' && !guarded.has(loaded)) {
    guarded.add(loaded)
    guard(loaded, Module.createRequire(Module._resolveFilename(request, parent)))
  }
  return loaded
}
