DROP VIEW IF EXISTS people;
CREATE VIEW people AS -- rocaudit: One row per person, under however many names and addresses.
SELECT
    person_key, -- Identifies the person in the other views
    name, -- The name that reports show
    email, -- Main address; NULL if none is known
    login, -- GitHub login; NULL if unknown
    org, -- Organisation; credits has the one at the time of each change
    is_bot -- 1 for a robot
FROM derived_people;

DROP VIEW IF EXISTS identities;
CREATE VIEW identities AS -- rocaudit: One row per name and address seen in the history.
SELECT
    name, -- As the commit spells it
    nullif(email, '') AS email, -- Address; NULL for a Perforce user
    person_key, -- The person
    rule, -- What joined it to the person's other identities: mailmap, address, login, name or handle; NULL if nothing had to
    joined_to, -- The identity that the rule matched it with
    login -- GitHub login of the address; NULL if unknown
FROM derived_identities;

DROP VIEW IF EXISTS credits;
CREATE VIEW credits AS -- rocaudit: One row per change, person and role.
SELECT
    ch.key AS change_key, -- The change
    cr.person_key, -- The person
    cr.org, -- The person's organisation on this change; NULL if unknown
    cr.role -- author, co-author or reviewer
FROM derived_credits cr
JOIN derived_changes ch USING (change);
