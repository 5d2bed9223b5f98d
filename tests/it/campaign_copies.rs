//! Backups, and what a crash or another program leaves beside a campaign or in its place.

use std::fs;

use rusqlite::Connection;

use crate::campaign_table::{FILE, MANOR};
use crate::sandbox::Sandbox;

const JOURNAL: &str = "c.campaign-journal";

impl Sandbox {
    /// Leaves the file and its journal as a crash does in the middle of a large first write.
    pub fn crash(&self) {
        fs::copy(self.path(FILE), self.path("writing")).unwrap();
        let writer = Connection::open(self.path("writing")).unwrap();
        let half = "PRAGMA cache_size = 1; BEGIN; PRAGMA user_version = 2;
            CREATE TABLE half (a); UPDATE entries SET json = hex(zeroblob(50000))";
        writer.execute_batch(half).unwrap();
        assert!(fs::read(self.path("writing")).unwrap() != self.bytes());
        fs::copy(self.path("writing"), self.path(FILE)).unwrap();
        fs::copy(self.path("writing-journal"), self.path(JOURNAL)).unwrap();
    }

    pub fn make_read_only(&self) {
        let mut permissions = fs::metadata(self.path(FILE)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(FILE), permissions).unwrap();
    }
}

#[test]
fn a_backup_is_whole_and_overwrites_nothing() {
    let sandbox = Sandbox::campaign(MANOR, "add Anya\nwait 1 day\nundo");
    assert_eq!(sandbox.play("backup")[0]["file"], "c-backup-1.campaign");
    assert_eq!(sandbox.json("backup c.campaign")["file"], "c-backup-2.campaign");
    sandbox.json("backup c.campaign friday.campaign");
    let whole = sandbox.json("export c.campaign");
    for copy in ["c-backup-1", "c-backup-2", "friday"] {
        assert_eq!(sandbox.json(&format!("export {copy}.campaign")), whole);
    }
    for taken in [FILE, "home.rule", "friday.campaign"] {
        sandbox.refuses(&format!("backup c.campaign {taken}"), "exists already");
    }
    sandbox.refuses("backup c.campaign nowhere/a.campaign", "cannot be made");
}

#[test]
fn a_backup_after_a_crash_is_sound() {
    let sandbox = Sandbox::campaign(MANOR, "add Anya\nadd Boris");
    let whole = sandbox.json("export c.campaign");
    sandbox.crash();
    sandbox.json("backup c.campaign copy.campaign");
    assert_eq!(sandbox.json("export copy.campaign"), whole);
}

#[test]
fn a_journal_is_not_played_into_another_copy() {
    for later in ["set Anya will=1", "set Anya will=1\nstatus\nset Anya will=2"] {
        let sandbox = Sandbox::campaign(MANOR, "add Anya\nadd Boris\nbackup old.campaign");
        let old = sandbox.status();
        sandbox.play(later);
        sandbox.crash();
        fs::copy(sandbox.path("old.campaign"), sandbox.path(FILE)).unwrap();
        for line in ["play c.campaign status", "play c.campaign undo", "backup c.campaign"] {
            sandbox.refuses(line, "for another copy");
        }
        fs::remove_file(sandbox.path(JOURNAL)).unwrap();
        assert_eq!(sandbox.status(), old);
    }
}

#[test]
fn a_read_only_file_with_a_journal_gets_advice_that_works() {
    let sandbox = Sandbox::campaign(MANOR, "add Anya\nadd Boris");
    let before = sandbox.play("log");
    sandbox.crash();
    sandbox.make_read_only();
    sandbox.refuses("play c.campaign status", "copy both together");
    let other = Sandbox::new();
    for name in [FILE, JOURNAL] {
        other.write(name, fs::read(sandbox.path(name)).unwrap());
    }
    assert_eq!(other.play("log"), before);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_during_play_is_said_to_be() {
    use std::collections::BTreeMap;

    use dreadrule::Campaign;
    use dreadrule::campaign::Request;

    let sandbox = Sandbox::campaign(MANOR, "add Anya\nbackup synced.campaign\nadd Boris");
    let files = Box::new(BTreeMap::<String, String>::new());
    let mut campaign = Campaign::open(&sandbox.path(FILE), files).unwrap();
    fs::rename(sandbox.path("synced.campaign"), sandbox.path(FILE)).unwrap();
    let request = Request::parse("add Cleo").unwrap().unwrap();
    assert!(format!("{:?}", campaign.execute(&request).unwrap_err()).contains("been replaced"));
    campaign.execute(&request).unwrap();
    assert_eq!(sandbox.status()["characters"][1]["name"], "Cleo");
}
