mod agents;
mod comparison;
mod every_view;
mod tool_flags;
