package history

import "rocaudit/store/model"

// OID is being replaced by model.OID.
type OID = model.OID

// Fold is being replaced by model.FoldName.
var Fold = model.FoldName
