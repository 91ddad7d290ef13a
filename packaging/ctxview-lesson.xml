<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ctxview-lesson">
    <comment>ctxview lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="ctxview"/>
    <glob pattern="*.ctxlesson"/>
  </mime-type>
</mime-info>
