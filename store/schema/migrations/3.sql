-- The conclusions and caches of formats 1 and 2. They are named, so that no table of a user's goes with them.
DROP TRIGGER IF EXISTS meta_graph_outdated;
DROP TABLE IF EXISTS derived_absent_origins;
DROP TABLE IF EXISTS derived_api_changes;
DROP TABLE IF EXISTS derived_api_edits;
DROP TABLE IF EXISTS derived_api_forms;
DROP TABLE IF EXISTS derived_api_refs;
DROP TABLE IF EXISTS derived_api_verdicts;
DROP TABLE IF EXISTS derived_branch_sets;
DROP TABLE IF EXISTS derived_change_components;
DROP TABLE IF EXISTS derived_changelog_edits;
DROP TABLE IF EXISTS derived_changelog_entries;
DROP TABLE IF EXISTS derived_changelog_runs;
DROP TABLE IF EXISTS derived_changes;
DROP TABLE IF EXISTS derived_commit_components;
DROP TABLE IF EXISTS derived_commits;
DROP TABLE IF EXISTS derived_committers;
DROP TABLE IF EXISTS derived_components;
DROP TABLE IF EXISTS derived_credits;
DROP TABLE IF EXISTS derived_drops;
DROP TABLE IF EXISTS derived_gaps;
DROP TABLE IF EXISTS derived_gists;
DROP TABLE IF EXISTS derived_holdings;
DROP TABLE IF EXISTS derived_identities;
DROP TABLE IF EXISTS derived_imports;
DROP TABLE IF EXISTS derived_links;
DROP TABLE IF EXISTS derived_lost_commits;
DROP TABLE IF EXISTS derived_moot_gaps;
DROP TABLE IF EXISTS derived_path_classes;
DROP TABLE IF EXISTS derived_people;
DROP TABLE IF EXISTS derived_placeholders;
DROP TABLE IF EXISTS derived_placements;
DROP TABLE IF EXISTS derived_pull_landings;
DROP TABLE IF EXISTS derived_pull_squashes;
DROP TABLE IF EXISTS derived_pulls;
DROP TABLE IF EXISTS derived_quoted_issues;
DROP TABLE IF EXISTS derived_refs;
DROP TABLE IF EXISTS derived_relands;
DROP TABLE IF EXISTS derived_repo_commits;
DROP TABLE IF EXISTS derived_reverts;
DROP TABLE IF EXISTS derived_rewrites;
DROP TABLE IF EXISTS derived_sibling_gaps;
DROP TABLE IF EXISTS derived_squashes;
DROP TABLE IF EXISTS derived_suggestions;
DROP TABLE IF EXISTS derived_superseded;
DROP TABLE IF EXISTS derived_targets;
DROP TABLE IF EXISTS derived_tickets;
DROP TABLE IF EXISTS derived_tracked_refs;
DROP TABLE IF EXISTS derived_unread_changelogs;
DROP TABLE IF EXISTS derived_upstream_commits;
DROP TABLE IF EXISTS derived_upstream_gaps;
DROP TABLE IF EXISTS derived_upstream_links;
DROP TABLE IF EXISTS derived_upstream_set_refs;
DROP TABLE IF EXISTS derived_upstream_sets;
DROP TABLE IF EXISTS derived_vanished_releases;
DROP TABLE IF EXISTS derived_warnings;
DROP TABLE IF EXISTS meta_blocks;
DROP TABLE IF EXISTS meta_commit_states;
DROP TABLE IF EXISTS meta_folding_warnings;
DROP TABLE IF EXISTS meta_graph;
DROP TABLE IF EXISTS meta_inputs;
DROP TABLE IF EXISTS meta_keys;
DROP TABLE IF EXISTS meta_migrations;
DROP TABLE IF EXISTS meta_pull_inputs;

-- Those formats kept only a digest of their settings. These two are of their defaults.
DELETE FROM meta WHERE key <> 'settings' OR value IN (
    '3:9edb60985788e9113efdf6bf4aab398da9a496d42e31598d57c7f4ea6c6cef2d',
    '6:2547ca1da19d8d63a04b276e3e5763ff26eaedd77dbd65d5dc450a25ea2afce9');
UPDATE meta SET key = 'config_lost';

-- Format 1 had no heads of pull requests, and format 2 said so by "outdated". -1 is the digest of unknown heads.
UPDATE fact_repos SET pull_heads_digest = -1 WHERE outdated;

-- The next sync reads each repository as if a ref had moved.
UPDATE fact_repos SET outdated = 1;
