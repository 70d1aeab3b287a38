CREATE VIEW people AS -- rocaudit: One row per person, under however many names and addresses.
SELECT
    person_key, -- Identifies the person in the other views
    name, -- The name that reports show
    email, -- Main address; NULL if none is known
    login, -- GitHub login; NULL if unknown
    org, -- Organisation; credits has the one at the time of each change
    is_bot, -- 1 for a bot or an agent
    kind -- person; bot for a script or a nameless account such as root@host; agent for a coding assistant
FROM derived_people;

CREATE VIEW identities AS -- rocaudit: One row per name and address seen in the history.
SELECT
    name, -- As the commit spells it
    nullif(email, '') AS email, -- Address; NULL for a Perforce user
    person_key, -- The person
    rule, -- What joined it: mailmap, product, address, login, name, handle or account; NULL if nothing had to
    joined_to, -- The identity that the rule matched it with
    login, -- GitHub login of the address; NULL if unknown
    evidence -- Why, for the rule account; NULL for the others
FROM derived_identities;

CREATE VIEW credits AS -- rocaudit: One row per change, person and role.
SELECT
    ch.key AS change_key, -- The change
    cr.person_key, -- The person
    cr.org, -- The person's organisation on this change; NULL if unknown
    cr.role -- author, co-author or reviewer
FROM derived_credits cr
JOIN derived_changes ch USING (change);

CREATE VIEW committers AS -- rocaudit: One row per change and component where somebody else committed it for its author.
SELECT
    ch.key AS change_key, -- The change
    x.component, -- The component
    x.person_key, -- The committer of the copy that landed there first; never a robot
    ch.person_key AS author_key -- The change's author
FROM derived_committers x
JOIN derived_changes ch USING (change);

CREATE VIEW doubtful_pairs AS -- rocaudit: One row per two people who may be one, and whom no rule joins.
SELECT
    person_key, -- The one who has a full name, or more commits
    other_key, -- The other
    reason -- What they have in common
FROM derived_suggestions;

CREATE VIEW bulk_changes AS -- rocaudit: One row per change and reason why it shows nobody's knowledge of its files.
SELECT
    key AS change_key, -- The change
    reason -- import for a whole tree; blame-ignored if a .git-blame-ignore-revs lists one of its commits
FROM (
    SELECT change, 'import' AS reason FROM derived_imports
    UNION
    SELECT change, 'blame-ignored' FROM derived_commits WHERE commit_id IN (
        WITH listed AS (SELECT value FROM fact_repos, json_each(ignored_revs) WHERE position IS NOT NULL)
        SELECT id FROM fact_commits WHERE sha IN listed
        UNION SELECT commit_id FROM derived_absent_origins WHERE sha IN listed)
) JOIN derived_changes USING (change);
