-- A dump of a ledger that commit 98d8a62 wrote. It loads into SQLite and PostgreSQL alike.
BEGIN TRANSACTION;
CREATE TABLE driftlock_ledger (
        effect_id TEXT NOT NULL PRIMARY KEY,
        tenant TEXT NOT NULL,
        tool TEXT NOT NULL,
        version TEXT NOT NULL,
        arguments_digest TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('running', 'unknown', 'free', 'done')),
        attempt BIGINT NOT NULL,
        started_at BIGINT NOT NULL,
        lease_until BIGINT NOT NULL,
        changed_at BIGINT NOT NULL,
        result TEXT
    );
INSERT INTO "driftlock_ledger" VALUES('d1ca2117ed887b5a462d20a3646df532a4f4dd59d5d49982bb5db752958ef516','acme','save','1.0.0','cc7674838fadf77f9bf79d2f6992a8aeb1b18e73180dfc9563e4b0d4b85af169','done',1,1799093808259,1799093868259,1799093808271,'{"mark":"attempt-1-in-1010"}');
INSERT INTO "driftlock_ledger" VALUES('a2b486ffd0b6a800b73289668bf0cd51fe02c1e7d2c231e8053b07788f974c11','acme','save','1.0.0','7f54e4e8522e6a2b1c9489db744e58900ef48adae4c693d3b04840c6a425afbd','free',1,1799093808275,1799093868275,1799093808282,NULL);
INSERT INTO "driftlock_ledger" VALUES('108c0970f6af4e15735ab9e1dcb8e32beb223f869fa622edde314c877716060e','acme','save','1.0.0','88b1a7cfcfa664961eca3275cd3813d1e8289762bca25f9566b086af0ff83935','unknown',1,1799093808288,1799093868288,1799093808298,NULL);
INSERT INTO "driftlock_ledger" VALUES('721c8a1553129eec296609c0179174e9a4eaaf543d2f9589361df56d1347ff87','acme','pay','1.0.0','9c21f79aaae7451980b7185a70c6f584cb1e0609f6cf23187c6c55b253287863','done',1,1799093808310,1799093868310,1799093808318,'{"mark":"attempt-1-in-1010"}');
CREATE TABLE driftlock_ledger_format (format BIGINT NOT NULL);
INSERT INTO "driftlock_ledger_format" VALUES(1);
CREATE TABLE driftlock_questions (
        effect_id TEXT NOT NULL,
        digest TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('open', 'confirmed', 'refused')),
        keep_until BIGINT NOT NULL,
        PRIMARY KEY (effect_id, digest)
    );
INSERT INTO "driftlock_questions" VALUES('721c8a1553129eec296609c0179174e9a4eaaf543d2f9589361df56d1347ff87','b6e6d2e481b67c7bff8a4d3c6b69c16b76307191dab53e99fc26eb7e67e1c675','confirmed',4952697408299);
INSERT INTO "driftlock_questions" VALUES('125142dc5ee2ff830543300f34f4214780e73ee12c05680333e62ef6e874280a','c7748ca750912171dc67dd0e2bfac31bec813637741409026660d5ff3dfd00bf','refused',4952697408322);
INSERT INTO "driftlock_questions" VALUES('5ecfe854080f816241002ebc07a27554e3bd8c0dc4b40226d7a669504a3d1289','20f6b6694567aa664757c22edb162e1b5c78e7b28c66b5c7649398db828b7b5a','open',4952697408336);
COMMIT;
