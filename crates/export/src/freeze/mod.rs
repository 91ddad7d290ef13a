//! A session frozen as a lesson.
