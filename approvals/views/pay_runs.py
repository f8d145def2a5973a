"""Pay runs."""

urlpatterns = []
