// The modes that git gives the entries of a tree.
export const EXECUTABLE = "100755";
export const LINK = "120000";
export const SUBMODULE = "160000";
