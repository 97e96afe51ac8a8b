//! What manifests unpack to, and which ones are refused.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use drivecheck_sysroot::{Catalog, Error, Source, Store, Tree};

const TOOLKIT: &str = "version = 1\n[files]\nlib = ['a.bc', 'b.bc']\n";

fn read(text: &str) -> Result<Tree, Error> {
    let manifests = [("toolkit".into(), TOOLKIT), ("it".into(), &*text.to_owned().leak())];
    Catalog::new(manifests).read(&Source::BuiltIn("it".into()))
}

#[track_caller]
fn refused(body: &str, expected: &str) {
    let error = read(&format!("version = 1\n{body}")).expect_err(body).to_string();
    assert!(error.starts_with(expected), "{error}");
}

#[test]
fn every_kind_of_entry_is_unpacked() {
    let text = r##"version = 1
        include = [{ sysroot = "toolkit", at = "Program Files/kit" }]
        omit = ["Program Files/kit/lib/b.bc"]
        folders = ["usr/include"]
        executables = { "usr/bin" = ["ld"] }
        contents = { "usr/bin/ld" = "#!/bin/sh", "etc/release" = "12" }
        links = { bin = "usr/bin", "usr/kit" = "../Program Files/kit", dangling = "nothing" }"##;
    let scratch = tempfile::tempdir().unwrap();
    for root in [scratch.path().to_owned(), scratch.path().join("new/root")] {
        read(text).unwrap().unpack(&root).unwrap();
        let is_executable = |path| root.join(path).metadata().unwrap().permissions().mode() & 0o100 != 0;
        assert!(is_executable("bin/ld") && !is_executable("etc/release"));
        assert_eq!(fs::read_to_string(root.join("bin/ld")).unwrap(), "#!/bin/sh");
        assert!(root.join("usr/include").is_dir() && root.join("dangling").is_symlink());
        assert!(root.join("usr/kit/lib/a.bc").is_file() && !root.join("usr/kit/lib/b.bc").exists());
        assert_eq!(root.read_dir().unwrap().count(), 5);
    }
}

#[test]
fn nothing_leads_out_of_the_root() {
    refused("folders = ['a/../../b']", "it.toml:2: `a/../../b` has `..`");
    refused("[files]\na = ['/b']", "it.toml:3: `/b` is absolute");
    refused("[files]\n'..' = ['b']", "it.toml:3: `../b` has `..`");
    refused("[contents]\n'/b' = ''", "it.toml:3: `/b` is absolute");
    refused("include = [{ sysroot = 'toolkit', at = '..' }]", "it.toml:2: `../lib` has `..`");
    refused("[links]\na = '/b'", "it.toml:3: the link `a` leads to `/b`, outside");
    refused("[links]\n'a/b' = '../..'", "it.toml:3: the link `a/b` leads to `../..`, outside");
    refused("[links]\na = '.'\nb = 'a/..'", "it.toml:4: the link `b` leads to `a/..`;");
    refused("[links]\na = '.'\n'a/b' = '..'", "it.toml:4: `a` cannot be both a link and a directory");
    refused("files = { a = ['x'] }\nlinks = { a = 'b' }", "it.toml:3: `a` cannot be both a directory and a link");
}

#[test]
fn mistakes_name_their_line() {
    refused("\nfolder = []", "it.toml:3: unknown field `folder`");
    refused("omit = ['x']", "it.toml:2: `x` cannot be omitted");
    refused("include = [{ sysroot = 'tolkit' }]", "it.toml:2: no sysroot is named `tolkit`; did you mean `toolkit`?");
    refused("include = [{ sysroot = 'it' }]", "it.toml:2: more than 64 includes");
    assert!(read("version = 2\nnew = 1").unwrap_err().to_string().contains("this release reads version 1"));
    assert!(read("").unwrap_err().to_string().contains("missing field `version`"));
}

#[test]
fn a_manifest_saved_on_windows_gives_the_same_tree() {
    let text = "version = 1\n[contents]\na = '''\nx\ny\n'''\n";
    assert_eq!(read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap(), read(text).unwrap());
}

#[test]
fn a_folder_in_use_is_left_alone() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("mine"), "").unwrap();
    assert!(read(TOOLKIT).unwrap().unpack(scratch.path()).is_err());
    assert_eq!(scratch.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_users_manifest_comes_before_the_built_in_one() {
    let scratch = tempfile::tempdir().unwrap();
    fs::create_dir(scratch.path().join("sysroots")).unwrap();
    fs::write(scratch.path().join("sysroots/toolkit.toml"), "version = 1\nfolders = ['own']").unwrap();
    let store = Store::new(Catalog::new([("toolkit".into(), TOOLKIT)]), scratch.path().join("out"));
    assert!(store.get_path("toolkit").unwrap().join("lib/a.bc").exists());
    assert!(store.get_path_among(&[scratch.path().join("sysroots")], "toolkit").unwrap().join("own").exists());
}
