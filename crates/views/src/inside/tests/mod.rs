mod costs;
mod file_tree;
mod finding;
mod versions;
