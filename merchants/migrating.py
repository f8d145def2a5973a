from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import ProjectState


class FirstMigration(migrations.Migration):
    """Makes each of an app's tables whole, with its indexes and constraints. It can hold no data operation.

    Step by step, Django would build every model that refers to a shop again for each index and constraint, and SQLite
    would copy the table. That was most of the time that a first start took.
    """

    def apply(
        self, project_state: ProjectState, schema_editor: BaseDatabaseSchemaEditor, collect_sql: bool = False
    ) -> ProjectState:
        unbuilt = ProjectState(project_state.models, project_state.real_apps)
        state = self.mutate_state(unbuilt)
        for model in state.apps.get_app_config(self.app_label).get_models():
            if model._meta.can_migrate(schema_editor.connection):
                schema_editor.create_model(model)
        return state
