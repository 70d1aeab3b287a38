-- Changes with some words in the message of any copy.
-- :limit = 20
SELECT substr(change_key, 1, 10) AS sha, date(authored_at) AS authored, title
FROM changes
WHERE change_key IN (
    SELECT change_key FROM message_search s JOIN commits USING (sha) WHERE s.message MATCH :words
)
ORDER BY authored_at DESC, change_key
LIMIT :limit;
