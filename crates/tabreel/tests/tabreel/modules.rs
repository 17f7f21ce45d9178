//! Which of a crate's modules use which, read from the paths in their source.

use std::collections::{BTreeMap, BTreeSet};

/// A module's path below its crate's root.
type Module = Vec<String>;

/// One crate's modules, each of which is a file.
pub struct Modules(BTreeMap<Module, Source>);

#[derive(Default)]
struct Source {
    /// Every path that the file spells, with `{..}` multiplied out.
    paths: Vec<Vec<String>>,
    /// What each name that `use` brings in stands for.
    imports: BTreeMap<String, Vec<String>>,
    /// What comes before each `::*`.
    globs: Vec<Vec<String>>,
    defined: BTreeSet<String>,
}

impl Modules {
    /// Each file comes with its path below `src`.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let module = |file: &str| {
            let names = file.trim_end_matches(".rs").split('/');
            names.filter(|name| !["lib", "main", "mod"].contains(name)).map(Into::into).collect()
        };
        Self(files.into_iter().map(|(file, text)| (module(file), Source::parse(text))).collect())
    }

    /// Each use between siblings that is part of a circle, as `a -> b: NAMES`.
    pub fn circles(&self) -> Vec<String> {
        let uses = self.uses_between_siblings();
        let leads = |from: &String, to: &String| {
            let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
            while let Some(module) = next.pop() {
                let used = uses.keys().filter(|(user, _)| user == module).map(|(_, used)| used);
                next.extend(used.filter(|used| seen.insert(*used)));
            }
            seen.contains(to)
        };
        let circular = uses.iter().filter(|((user, used), _)| leads(used, user));
        circular.map(|((user, used), names)| format!("{user} -> {used}: {names:?}")).collect()
    }

    /// What a module uses, its ancestors use too.
    fn uses_between_siblings(&self) -> BTreeMap<(String, String), BTreeSet<String>> {
        let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
        for (user, source) in &self.0 {
            for path in &source.paths {
                let used = self.resolve(user.clone(), path);
                if let Some(fork) = user.iter().zip(&used).position(|(one, other)| one != other) {
                    let siblings = (user[..=fork].join("::"), used[..=fork].join("::"));
                    uses.entry(siblings).or_default().extend(path.last().cloned());
                }
            }
        }
        uses
    }

    /// The module that defines what `path` means in `module`. Another crate's path stays there.
    fn resolve(&self, module: Module, path: &[String]) -> Module {
        let Some((first, rest)) = path.split_first() else { return module };
        let child = [module.as_slice(), std::slice::from_ref(first)].concat();
        match (first.as_str(), self.0[&module].imports.get(first)) {
            ("crate", _) => self.resolve(Module::new(), rest),
            ("super", _) => self.resolve(module[..module.len() - 1].to_vec(), rest),
            ("self", _) => self.resolve(module, rest),
            _ if self.0.contains_key(&child) => self.resolve(child, rest),
            (_, Some(meant)) if meant[0] != *first => self.resolve(module, &[meant, rest].concat()),
            _ => match self.glob_with(&module, first) {
                Some(other) => self.resolve(other, path),
                None => module,
            },
        }
    }

    /// The module from which a `use ..::*` brings `name` into `module`.
    fn glob_with(&self, module: &[String], name: &String) -> Option<Module> {
        let is_ours = |glob: &&Vec<String>| {
            ["crate", "super"].contains(&&*glob[0])
                || self.0.contains_key(&[module, &glob[..1]].concat())
        };
        let has_it = |other: &[String]| {
            self.0[other].defined.contains(name) || self.0[other].imports.contains_key(name)
        };
        let globs = self.0[module].globs.iter().filter(is_ours);
        globs
            .map(|glob| self.resolve(module.to_vec(), glob))
            .find(|other| has_it(other))
            .filter(|_| !has_it(module))
    }
}

impl Source {
    /// A file's own tests, at its end, may use anything.
    fn parse(text: &str) -> Self {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let tokens: Vec<_> = code.lines().flat_map(tokens).collect();
        let (mut source, mut rest) = (Self::default(), tokens.as_slice());
        while !rest.is_empty() {
            rest = match rest {
                ["use", tree @ ..] => source.read_tree(Vec::new(), tree, true),
                [_, ":", ":", ..] => source.read_tree(Vec::new(), rest, false),
                ["struct" | "enum" | "trait" | "type" | "fn" | "const" | "static", name, ..] => {
                    source.defined.insert((*name).to_owned());
                    &rest[1..]
                }
                // A glob may have brought in a type or a function that is named without a path.
                [".", _, rest @ ..] if rest.first() == Some(&"(") => rest,
                [name, next, ..] if *next == "(" || name.starts_with(char::is_uppercase) => {
                    source.read_tree(Vec::new(), &rest[..1], false);
                    &rest[1..]
                }
                _ => &rest[1..],
            };
        }
        source
    }

    /// Reads `a::b` or `a::{b, c as d}`, and returns what follows.
    fn read_tree<'a>(
        &mut self,
        mut path: Vec<String>,
        tokens: &'a [&'a str],
        is_import: bool,
    ) -> &'a [&'a str] {
        let (name, rest) = match tokens {
            ["{", ..] if is_import => {
                let mut rest = tokens;
                while !matches!(rest, ["}", ..] | [",", "}", ..]) {
                    rest = self.read_tree(path.clone(), &rest[1..], true);
                }
                return &rest[if rest[0] == "," { 2 } else { 1 }..];
            }
            ["*", rest @ ..] if is_import => {
                self.globs.push(path);
                return rest;
            }
            [segment, ":", ":", rest @ ..] => {
                path.push((*segment).to_owned());
                return self.read_tree(path, rest, is_import);
            }
            [last, "as", name, rest @ ..] | [last @ name, rest @ ..] => {
                path.extend((*last != "self").then(|| (*last).to_owned()));
                (if *name == "self" { path.last().unwrap() } else { *name }, rest)
            }
            [] => return tokens,
        };
        if is_import && path.len() > 1 {
            self.imports.insert(name.to_owned(), path.clone());
        }
        self.paths.push(path);
        rest
    }
}

/// Whole names and single signs, outside comments and strings.
fn tokens(line: &str) -> Vec<&str> {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    for mut rest in line.split('"').step_by(2) {
        while let Some(first) = rest.chars().next() {
            if rest.starts_with("//") {
                return tokens;
            }
            let end = rest.find(|letter| !is_name(letter)).unwrap_or(rest.len());
            let token;
            (token, rest) = rest.split_at(end.max(first.len_utf8()));
            tokens.extend((!first.is_whitespace()).then_some(token));
        }
    }
    tokens
}
