package pi

import (
	"path/filepath"
	"testing"

	"pi-auto/internal/testkit"
	"pi-auto/model"
)

func TestAnAgentIsDefinedByFilesAndSettings(t *testing.T) {
	folder, project := Folder{Dir: t.TempDir()}, t.TempDir()
	testkit.Write(t, folder.Path("agents", "team", "a.md"),
		"---\nname: kim\ndescription: >\n  Reviews\n  code\ntools: read, bash\nthinking: high\n---\nmodel: a/b\n")
	testkit.Write(t, folder.Path("settings.json"), `{"subagents": {"agentOverrides": {"scout": {"model": "a/b"}}}}`)
	testkit.Write(t, filepath.Join(project, ".pi", "agents", "kim.md"), "---\nname: kim\nmodel: a/b\n---\n")

	kim := folder.Agents("")("kim")
	testkit.Equal(t, []any{"Reviews code", []string{"read", "bash"}, model.High, false},
		[]any{kim.Description, kim.Tools, kim.Level, kim.OwnModel})
	testkit.Equal(t, true, folder.Agents("")("scout").OwnModel)
	testkit.Equal(t, true, folder.Agents(project)("kim").OwnModel)
}
