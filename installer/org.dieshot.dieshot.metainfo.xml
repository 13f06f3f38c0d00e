<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.dieshot.dieshot</id>
  <name>dieshot</name>
  <summary>See, compare and test your GPUs</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <developer_name>The dieshot project</developer_name>
  <description>
    <p>
      This program tells you which GPUs a machine or a lab has, what they are doing, whether they are as fast as they
      should be, and what changed. It reads NVIDIA, AMD and Intel cards, and changes no setting.
    </p>
    <ul>
      <li>Live charts, and benchmarks beside each card's limits</li>
      <li>Health findings that say what to do</li>
      <li>Whether a program or a wheel runs on each card</li>
      <li>An inventory that follows cards from machine to machine</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.dieshot.dieshot.desktop</launchable>
  <provides>
    <binary>dieshot</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2026-12-30"/>
    <release version="0.1.0" date="2026-12-26"/>
  </releases>
</component>
