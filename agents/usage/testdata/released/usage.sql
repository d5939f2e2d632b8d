-- A dump of the usage.db that the first release wrote from the logs in this folder.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2026-12-29 14:49:42');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2026-12-29 14:49:42');
CREATE TABLE logs (
    path       TEXT PRIMARY KEY,
    home       TEXT NOT NULL,
    size       INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    read_to    INTEGER NOT NULL,
    seal       INTEGER NOT NULL,
    unreadable INTEGER NOT NULL,
    context    TEXT NOT NULL
);
INSERT INTO "logs" VALUES('/LOGS/codex/sessions/fork.jsonl','/LOGS/codex',845,1798555782596287754,845,-4433357941971857179,0,'{"c":"f","w":"/w","f":"a","t":40600}');
INSERT INTO "logs" VALUES('/LOGS/codex/sessions/parent.jsonl','/LOGS/codex',414,1798555782592720862,414,-2700080252026597563,0,'{"c":"p","w":"/w","f":"p","t":50000}');
INSERT INTO "logs" VALUES('/LOGS/codex/sessions/records.jsonl','/LOGS/codex',687,1798555782596602434,687,-7698685255498775555,0,'{"c":"r","w":"/w","m":"gpt-5","f":"r","r":true}');
INSERT INTO "logs" VALUES('/LOGS/codex/sessions/subagent.jsonl','/LOGS/codex',911,1798555782596101875,911,-612471833863124852,0,'{"c":"p","w":"/w","s":true,"f":"s","t":50700}');
INSERT INTO "logs" VALUES('/LOGS/codex/sessions/totals.jsonl','/LOGS/codex',511,1798555782596433638,511,-5417111018540518309,0,'{"c":"t","w":"/w","f":"t","t":2000}');
INSERT INTO "logs" VALUES('/LOGS/claude/projects/p/advisor.jsonl','/LOGS/claude',315,1798555782596792200,315,1500207760564424282,0,'{"c":"advisor","w":"/w"}');
INSERT INTO "logs" VALUES('/LOGS/claude/projects/p/cache.jsonl','/LOGS/claude',254,1798555782596906003,254,7660595133868749676,0,'{"c":"cache","w":"/w"}');
INSERT INTO "logs" VALUES('/LOGS/codex/archived_sessions/parent.jsonl','/LOGS/codex',414,1798555783290195084,414,1604448057501893052,0,'{"c":"a","w":"/w","f":"a","t":40000}');
CREATE TABLE readings (
    home        TEXT NOT NULL,
    family      TEXT NOT NULL,
    minutes     INTEGER NOT NULL,
    percent     REAL NOT NULL,
    resets_at   INTEGER NOT NULL,
    observed_at INTEGER NOT NULL,
    PRIMARY KEY (home, family, minutes)
);
INSERT INTO "readings" VALUES('/LOGS/codex','wall',0,0.0,1772971209000,1772971209000);
INSERT INTO "readings" VALUES('/LOGS/claude','wall',0,0.0,1772884800000,1772884800000);
CREATE TABLE responses (
    key         INTEGER PRIMARY KEY,
    time        INTEGER NOT NULL,
    source      INTEGER NOT NULL,
    input       INTEGER NOT NULL,
    cached      INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    output      INTEGER NOT NULL,
    reasoning   INTEGER NOT NULL
);
INSERT INTO "responses" VALUES(-7453299598794376784,1772625600,1,40000,0,0,0,0);
INSERT INTO "responses" VALUES(-7162682312797105588,1772712009,2,0,0,0,0,0);
INSERT INTO "responses" VALUES(-5685304361988675180,1772884800,3,100000,0,100000,0,0);
INSERT INTO "responses" VALUES(-4935366140980100164,1772366409,4,50000,0,0,0,0);
INSERT INTO "responses" VALUES(-1442671699395750043,1772452800,4,50000,0,0,0,0);
INSERT INTO "responses" VALUES(-986466240145835206,1772798400,5,100,0,0,10,0);
INSERT INTO "responses" VALUES(-437218932134636215,1772712019,2,0,0,0,0,0);
INSERT INTO "responses" VALUES(5375830015494912227,1772625609,1,600,0,0,0,0);
INSERT INTO "responses" VALUES(7875122180094278949,1772452809,4,700,0,0,0,0);
INSERT INTO "responses" VALUES(8182841674250127045,1772971209,6,300,0,0,0,0);
CREATE TABLE sources (
    id           INTEGER PRIMARY KEY,
    home         TEXT NOT NULL,
    conversation TEXT NOT NULL,
    workspace    TEXT NOT NULL,
    model        TEXT NOT NULL,
    UNIQUE (home, conversation, workspace, model)
);
INSERT INTO "sources" VALUES(1,'/LOGS/codex','f','/w','');
INSERT INTO "sources" VALUES(2,'/LOGS/codex','t','/w','');
INSERT INTO "sources" VALUES(3,'/LOGS/claude','cache','/w','claude-sonnet-4-5');
INSERT INTO "sources" VALUES(4,'/LOGS/codex','p','/w','');
INSERT INTO "sources" VALUES(5,'/LOGS/claude','advisor','/w','claude-sonnet-4-5');
INSERT INTO "sources" VALUES(6,'/LOGS/codex','r','/w','gpt-5');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',2);
COMMIT;
