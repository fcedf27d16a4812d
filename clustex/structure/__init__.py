"""The default method: records and fields from each token's place in the tree."""
