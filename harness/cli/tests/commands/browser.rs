//! The HTML pages, in a real browser: `chromium` on `PATH`, or the program that `CHROMIUM` names.
//!
//! This is not part of a plain `cargo test`; run `cargo test --test commands -- --ignored`.

use std::os::unix::fs::MetadataExt;

use crate::project::{Project, REFCC};

/// Opens the page that the command prints, runs `script` in it, and returns the script's value as JSON.
fn evaluate(project: &Project, arguments: &str, script: &str) -> String {
    let page = project
        .command(&if arguments.contains("--format") { arguments.into() } else { format!("{arguments} --format html") })
        .read()
        .unwrap();
    let helpers =
        "const shown = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
        const type = (text) => { filter.value = text; filter.dispatchEvent(new Event('input')); };";
    let probe = format!(
        "<script>{{ {helpers} document.body.textContent = JSON.stringify((() => {{ {script} }})()); }}</script>"
    );
    project.write("page.html", &page.replace("</body>", &format!("{probe}</body>")));
    let directory = project.0.path();
    let mut flags = vec![format!("--user-data-dir={}/profile", directory.display())];
    let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --dump-dom page.html";
    // Chromium does not start as root with its sandbox on.
    flags.extend((directory.metadata().unwrap().uid() == 0).then(|| "--no-sandbox".into()));
    flags.extend(quiet.split(' ').map(String::from));
    let browser = std::env::var("CHROMIUM").unwrap_or("chromium".into());
    let dom = duct::cmd(browser, flags).dir(directory).stderr_null().read().expect("Chromium should run");
    dom.split_once("<body>").unwrap().1.split_once("</body>").unwrap().0.trim().to_owned()
}

fn project() -> Project {
    let hostile = "'-DA=<script>window.ran=1</script><img src=x onerror=window.ran=1>'";
    Project::with(&[
        ("old", &format!("exec '{REFCC}' \"$@\"")),
        ("new", &format!("exec '{REFCC}' \"$@\" -fno-addrsig {hostile}")),
    ])
}

#[test]
#[ignore = "needs Chromium"]
fn a_review_filters_unfolds_and_runs_none_of_the_users_text() {
    let project = project();
    project.check("init --topic starter --driver 'sh old'", 0, &[]);
    for arguments in ["init -q", "add -A", "-c user.name=test -c user.email=test@example.invalid commit -qm base"] {
        duct::cmd("git", arguments.split(' ')).dir(project.0.path()).run().unwrap();
    }
    project.check("golden bless --driver 'sh new'", 0, &[]);
    let script = "
        const seen = { ran: 'ran' in window, images: document.images.length, groups: shown('.group li').length };
        seen.jobs = shown('#view-2 svg .program').map((label) => label.textContent);
        seen.marked = shown('#view-0 mark').some((mark) => mark.textContent.includes('window.ran'));
        seen.hidden = shown('.far').length;
        document.getElementById('unchanged').click();
        seen.unfolded = shown('.far').length > 50;
        type('addrsig gone');
        seen.filtered = shown('.group li').map((item) => item.querySelector('code').textContent);
        type('no such flag');
        seen.empty = [shown('.entry').length, shown('#nothing').length];
        return seen;";
    let expected = r#"{"ran":false,"images":0,"groups":2,"jobs":["clang, changed","ld"],"marked":true,"hidden":0,"unfolded":true,"filtered":["-faddrsig"],"empty":[0,1]}"#;
    assert_eq!(evaluate(&project, "golden review --base HEAD", script), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn conformance_has_a_cell_for_each_topic_and_driver() {
    let arguments = "conformance --driver 'sh old' --driver 'sh new' --only goldens --filter linux/compile";
    let script = "return ['ran' in window, shown('.matrix tbody th, .matrix td').map((cell) => cell.textContent)];";
    assert_eq!(evaluate(&project(), arguments, script), r#"[false,["goldens :: linux","2 passed","2 failed"]]"#);
}

#[test]
#[ignore = "needs Chromium"]
fn an_upgrade_report_leads_with_impact_and_remedies() {
    let script = "
        const read = (selector) => shown(selector).map((element) => element.textContent.trim());
        const seen = { ran: 'ran' in window, impacts: read('.impacts li'), headings: read('.group h2').slice(0, 2) };
        seen.flags = read('.group:first-of-type code');
        type('remedy addrsig');
        seen.filtered = read('.remedy');
        return seen;";
    let project =
        Project::with(&[("new", &format!("exec '{REFCC}' -fno-addrsig '-DA=<script>window.ran=1</script>' \"$@\""))]);
    let expected = r#"{"ran":false,"impacts":["1 build","1 codegen"],"headings":["Flags that restore A's behavior in B","Impact: build"],"flags":["-faddrsig"],"filtered":["Remedy: -faddrsig"]}"#;
    assert_eq!(evaluate(&project, "diff reference 'sh new' --format html -- -c a.c", script), expected);
}
